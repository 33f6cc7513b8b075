//! Counts tokens, and finds how much fits in a budget.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

type Count = dyn Fn(&str) -> usize + Send + Sync;

/// The user's tokenizer, or else four bytes to a token.
#[derive(Clone, Default)]
pub(crate) struct TokenCounter(Option<Arc<Count>>);

impl TokenCounter {
    pub(crate) fn new(count: impl Fn(&str) -> usize + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(count)))
    }

    pub(crate) fn count(&self, text: &str) -> usize {
        self.0.as_ref().map_or(text.len().div_ceil(4), |count| count(text))
    }
}

impl fmt::Debug for TokenCounter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "custom" } else { "4 bytes" })
    }
}

/// The greatest size in `sizes` that `fits`, or the least if none does.
///
/// Sizes are tried from below, so the work follows the budget and not the amount on offer.
pub(crate) fn most_that_fits(sizes: RangeInclusive<usize>, mut fits: impl FnMut(usize) -> bool) -> usize {
    let (least, mut high) = sizes.into_inner();
    let mut low = least;
    while low < high {
        let size = low + (high - low).div_ceil(2).min(low - least + 1);
        if fits(size) {
            low = size;
        } else {
            high = size - 1;
        }
    }
    low
}
