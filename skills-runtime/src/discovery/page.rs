//! Gives a model a long text one page at a time.

use std::ops::Range;

use skills_format::path;

use crate::wording::quoted;

/// Bytes in a page of a file or a listing.
const PAGE_BYTES: usize = 16 << 10;

/// Bytes in a page of a skill's instructions. Coding agents pass this much on whole, and cut twice as much.
const INSTRUCTIONS_BYTES: usize = 32 << 10;

/// A page of a text file, or the type and size of any other.
pub(crate) fn page_of_file(path: &str, bytes: &[u8], offset: usize) -> Result<String, String> {
    match str::from_utf8(bytes) {
        Ok("") => Ok(format!("[{} is empty.]", quoted(path))),
        Ok(text) if !text.contains('\0') => page(text, offset),
        _ => {
            let kind = path::file_name(path).rsplit_once('.').map_or("unknown", |(_, extension)| extension);
            let (path, kind, size) = (quoted(path), quoted(kind), bytes.len());
            Ok(format!("[{path} is a binary file, not UTF-8 text. Type: {kind}. Size: {size} bytes.]"))
        }
    }
}

pub(super) fn page(text: &str, offset: usize) -> Result<String, String> {
    let start = start_of(text, offset)?;
    Ok(part(text, start..text.floor_char_boundary(start + PAGE_BYTES), "for more"))
}

/// A page of a skill's instructions. If it can, it ends with a line, so that no rule is cut in two.
pub(crate) fn page_of_instructions(text: &str, offset: usize) -> Result<String, String> {
    let start = start_of(text, offset)?;
    let mut end = text.floor_char_boundary(start + INSTRUCTIONS_BYTES);
    if end < text.len()
        && let Some(last) = text[start..end].rfind('\n').filter(|&last| last > INSTRUCTIONS_BYTES / 2)
    {
        end = start + last + 1;
    }
    Ok(part(text, start..end, "for the rest of the instructions, before you act on them"))
}

fn start_of(text: &str, offset: usize) -> Result<usize, String> {
    if offset >= text.len() {
        return Err(format!("the offset {offset} is past the end; there are {} bytes", text.len()));
    }
    Ok(text.floor_char_boundary(offset))
}

fn part(text: &str, Range { start, end }: Range<usize>, purpose: &str) -> String {
    let (page, size) = (&text[start..end], text.len());
    if end == size {
        return page.to_owned();
    }
    format!("{page}\n[Bytes {start} to {end} of {size}. Call again with offset {end} {purpose}.]")
}
