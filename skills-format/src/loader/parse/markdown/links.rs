//! Finds the targets of links in Markdown by their look alone.

use std::ops::Range;

/// Where `target` is in the bytes `link` of `text`, unless it is escaped. The label or title may repeat it.
pub(super) fn find_target(text: &str, link: &Range<usize>, target: &str) -> Option<Range<usize>> {
    text[link.clone()].rmatch_indices(']').find_map(|(offset, _)| {
        let rest = text[link.start + offset + 1..link.end].strip_prefix(['(', ':'])?.trim_start();
        let rest = rest.strip_prefix('<').unwrap_or(rest);
        let start = link.end - rest.len();
        rest.starts_with(target).then_some(start..start + target.len())
    })
}

/// Whether everything in `text` that looks like a link's target is plainly written and `is_fine`.
///
/// This never misses a link, since every target follows `](` or `]:`, but it does not know about code.
pub(crate) fn all_lookalikes(text: &str, is_fine: impl Fn(&str) -> bool) -> bool {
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
