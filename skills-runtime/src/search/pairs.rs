//! Where two terms stand side by side.
//!
//! Most pairs occur only once, so weighing them all would take most of the index's time and memory. Only their
//! positions are kept, and a search weighs the few pairs that it asks for.

use super::postings::{Posting, Postings};
use super::terms::Term;
use super::weights::Field;

/// Every pair of neighbours in a set. A *position* counts the terms of all fields of all skills, in order.
pub(super) struct Pairs {
    /// For each term, the position and the tag of each pair that [`filing`] puts under it.
    pub(super) lists: Box<[Postings]>,
    /// The position at which each of [`Field::ALL`] starts, skill by skill, and the one after the last.
    pub(super) starts: Vec<u32>,
}

impl Pairs {
    /// The postings for a field whose first term is at `start`.
    pub(super) fn postings(terms: &[Term], start: u32) -> impl Iterator<Item = (Term, Posting)> {
        terms.array_windows().zip(start..u32::MAX).map(|(&[first, second], position)| {
            let (term, tag) = filing(first, second);
            (term, [position, tag])
        })
    }

    /// Each skill that has `second` right after `first`, with the pair's weighted frequency in it.
    pub(super) fn frequencies(&self, first: Term, second: Term) -> Vec<(usize, f32)> {
        let (term, wanted) = filing(first, second);
        let (mut found, mut field) = (Vec::new(), 0);
        for [position, _] in self.lists[term as usize].iter().filter(|&[_, tag]| tag == wanted) {
            if self.starts[field + 1] <= position {
                field = self.starts.partition_point(|&start| start <= position) - 1;
            }
            let (skill, kind) = (field / Field::ALL.len(), Field::ALL[field % Field::ALL.len()]);
            let (start, end) = (self.starts[field], self.starts[field + 1]);
            let weight = kind.occurrence(position - start, end - start);
            match found.last_mut() {
                Some((last, frequency)) if *last == skill => *frequency += weight,
                _ => found.push((skill, weight)),
            }
        }
        found
    }
}

/// The term under which a pair is kept, and a tag for the other term and their order.
///
/// Terms are numbered as they are first met, so the higher is usually the rarer. Keeping the pair under that one
/// gives a short list to scan and a small tag to store.
fn filing(first: Term, second: Term) -> (Term, u32) {
    (first.max(second), first.min(second) * 2 + u32::from(first < second))
}
