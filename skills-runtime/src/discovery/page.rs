//! Gives a model a long text one page at a time.

use skills_format::path;

use crate::wording::quoted;

/// Bytes in a page of a file or a listing.
const PAGE_BYTES: usize = 16 << 10;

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
    if offset >= text.len() {
        return Err(format!("the offset {offset} is past the end; there are {} bytes", text.len()));
    }
    let start = text.floor_char_boundary(offset);
    let end = text.floor_char_boundary(start + PAGE_BYTES);
    let (page, size) = (&text[start..end], text.len());
    if end == size {
        return Ok(page.to_owned());
    }
    Ok(format!("{page}\n[Bytes {start} to {end} of {size}. Call again with offset {end} for more.]"))
}
