//! Cuts a result to its limit.

use crate::tokens::{TokenCounter, most_that_fits};

/// Keeps the start of `text` that fits in `tokens`. A short note follows it, and is not counted.
pub(super) fn truncate(text: &mut String, tokens: u32, counter: &TokenCounter) {
    let (size, tokens) = (text.len(), usize::try_from(tokens).unwrap_or(usize::MAX));
    if counter.count(text) <= tokens {
        return;
    }
    let start = |bytes| &text[..text.floor_char_boundary(bytes)];
    let kept = start(most_that_fits(0..=size, |bytes| counter.count(start(bytes)) <= tokens));
    *text = format!("{kept}\n[truncated: {} of {size} bytes shown]", kept.len());
}
