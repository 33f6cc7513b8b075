//! Sorts postings into a list for each term.

use super::postings::{Posting, Postings};
use super::terms::Term;

/// How many postings are gathered before they go to their lists.
const BATCH: usize = 1 << 18;

/// Appending each posting to its list as it comes would miss the CPU's cache nearly every time, and double the time
/// that indexing takes. So they are sorted in batches, and each list is visited once for a batch.
#[derive(Default)]
pub(super) struct Inverter {
    lists: Vec<Postings>,
    batch: Vec<(Term, Posting)>,
}

impl Inverter {
    /// The postings of each term must come in the order of their keys.
    pub(super) fn extend(&mut self, postings: impl Iterator<Item = (Term, Posting)>, vocabulary_size: usize) {
        self.lists.resize_with(vocabulary_size, Postings::default);
        self.batch.extend(postings);
        if self.batch.len() >= BATCH {
            self.flush();
        }
    }

    /// The lists, by term.
    pub(super) fn finish(mut self) -> Box<[Postings]> {
        self.flush();
        self.lists.iter_mut().for_each(Postings::shrink_to_fit);
        self.lists.into()
    }

    /// A counting sort, with which indexing takes a quarter less time than with `sort_by_key`.
    fn flush(&mut self) {
        let mut counts = vec![0; self.lists.len()];
        for &(term, _) in &self.batch {
            counts[term as usize] += 1;
        }
        let mut next_places = Vec::with_capacity(counts.len());
        let mut total = 0;
        for count in counts {
            next_places.push(total);
            total += count;
        }
        let mut sorted = vec![Default::default(); total];
        for (term, posting) in self.batch.drain(..) {
            sorted[next_places[term as usize]] = (term, posting);
            next_places[term as usize] += 1;
        }
        for (term, posting) in sorted {
            self.lists[term as usize].push(posting);
        }
    }
}
