//! Finds the links and images in Markdown.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

/// Each link's or image's target, with the bytes of `text` to point at.
pub(super) fn links(text: &str) -> impl Iterator<Item = (String, Range<usize>)> {
    let parser = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES);
    parser.into_offset_iter().filter_map(|(event, span)| match event {
        Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. })
            if link_type != LinkType::Email =>
        {
            let span = match text[span.clone()].rfind(&*dest_url) {
                Some(offset) => span.start + offset..span.start + offset + dest_url.len(),
                None => span,
            };
            Some((dest_url.into_string(), span))
        }
        _ => None,
    })
}

/// Whether everything in `text` that so much as looks like a link's target is plainly written and `is_fine`.
///
/// This never misses a link, since every target follows `](` or `]:`, but it does not know about code.
pub(super) fn all_lookalikes(text: &str, is_fine: impl Fn(&str) -> bool) -> bool {
    /// Longer targets are left to the parser, which keeps this scan linear.
    const LONGEST: usize = 512;

    text.match_indices(']').all(|(index, _)| {
        let rest = &text[index + 1..];
        let rest = &rest[..rest.floor_char_boundary(LONGEST)];
        let target = match rest.as_bytes().first() {
            Some(b'(') => rest[1..].split_once(')'),
            Some(b':') => rest[1..].split_once('\n'),
            _ => return true,
        };
        target
            .map(|(target, _)| target.trim_ascii())
            .is_some_and(|target| is_plain(target) && is_fine(target))
    })
}

/// Whether Markdown would take `target` as it stands: no title, escape, entity or nesting.
fn is_plain(target: &str) -> bool {
    !target.is_empty()
        && !target.bytes().any(|byte| byte <= b' ' || matches!(byte, b'\\' | b'&' | b'<' | b'('))
}
