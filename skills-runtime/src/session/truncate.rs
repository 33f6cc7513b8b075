//! Cuts a result to its limit.

use crate::builtin::Kept;
use crate::tokens::{TokenCounter, most_that_fits};

/// Keeps as much of `text` as fits in `tokens`. The short notes that say so are not counted.
pub(super) fn truncate(text: &mut String, tokens: u32, kept: Kept, counter: &TokenCounter) {
    let (size, tokens) = (text.len(), usize::try_from(tokens).unwrap_or(usize::MAX));
    if counter.count(text) <= tokens {
        return;
    }
    let parts = |bytes: usize| {
        let at_end = if kept == Kept::StartAndEnd { bytes / 2 } else { 0 };
        [&text[..text.floor_char_boundary(bytes - at_end)], &text[text.ceil_char_boundary(size - at_end)..]]
    };
    let [start, end] =
        parts(most_that_fits(0..=size, |bytes| counter.count(&parts(bytes).concat()) <= tokens));
    let gap = if end.is_empty() { "" } else { "\n[...]\n" };
    *text = format!("{start}{gap}{end}\n[truncated: {} of {size} bytes shown]", start.len() + end.len());
}
