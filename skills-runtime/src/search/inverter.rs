//! Sorts postings into a list for each term.

use std::mem;

use super::postings::{Posting, Postings};
use super::terms::Term;

/// How many postings are gathered before they go to their lists.
const BATCH: usize = 1 << 18;

/// Appending each posting to its list as it comes would miss the CPU's cache nearly every time. So they are sorted
/// in batches, and each list is visited once for a batch.
pub(super) struct Inverter {
    lists: Vec<Postings>,
    batch: Vec<(Term, Posting)>,
    /// How many parts of the input have come, and how many there are.
    parts_done: usize,
    parts: usize,
}

impl Inverter {
    /// For an input that comes in `parts` calls of [`extend`](Self::extend).
    pub(super) fn new(parts: usize) -> Self {
        Self { lists: Vec::new(), batch: Vec::new(), parts_done: 0, parts }
    }

    /// The postings of each term must come in the order of their keys.
    pub(super) fn extend(&mut self, postings: impl Iterator<Item = (Term, Posting)>, vocabulary_size: usize) {
        self.lists.resize_with(vocabulary_size, Postings::default);
        let (count, _) = postings.size_hint();
        if self.batch.len() + count > BATCH {
            self.flush();
        }
        self.batch.extend(postings);
        self.parts_done += 1;
    }

    /// The lists, by term.
    pub(super) fn finish(mut self) -> Box<[Postings]> {
        self.flush();
        self.lists.iter_mut().for_each(Postings::shrink_to_fit);
        self.lists.into()
    }

    /// A counting sort.
    fn flush(&mut self) {
        let mut next = vec![0_u32; self.lists.len()];
        for &(term, _) in &self.batch {
            next[term as usize] += 1;
        }
        let longest = next.iter().max().copied().unwrap_or_default() as usize;
        next.iter_mut().fold(0, |start, count| start + mem::replace(count, start));
        let mut sorted = vec![Posting::default(); self.batch.len()];
        for (term, posting) in self.batch.drain(..) {
            sorted[next[term as usize] as usize] = posting;
            next[term as usize] += 1;
        }

        // Doubling would waste memory and copy often. A list grows to its likely final length, but no more
        // than eightfold.
        let eighths = (8 * self.parts / self.parts_done.max(1)).min(64);
        let growth = |length: usize| length.div_ceil(8) * eighths + 16;
        let (mut buffer, mut start) = (vec![0; longest * size_of::<Posting>()], 0);
        for (list, end) in self.lists.iter_mut().zip(next) {
            if start < end {
                list.extend(&sorted[start as usize..end as usize], &mut buffer, growth);
            }
            start = end;
        }
    }
}
