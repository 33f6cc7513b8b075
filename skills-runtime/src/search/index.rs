//! Which skills have each term, and each pair of neighbouring terms.

use std::collections::HashSet;
use std::fmt;

use super::terms::{Reader, Term, Vocabulary};
use super::weights::{self, Field};
use crate::Skill;

/// A term and the one after it, or [`ALONE`].
type Key = (Term, Term);

const ALONE: Term = Term::MAX;

/// An inverted index. A posting's weight depends on its own skill alone, so any part of the set can be searched
/// as if the rest were not there.
pub(crate) struct Index {
    vocabulary: Vocabulary,
    /// For each term, sorted by `next`. Most pairs occur once, so a list for each would be mostly overhead.
    postings: Vec<Vec<Posting>>,
}

#[derive(Clone, Copy)]
struct Posting {
    next: Term,
    skill: u32,
    weight: f32,
}

impl Index {
    pub(super) fn new(skills: &[Skill]) -> Self {
        let mut reader = Reader::default();
        let mut postings = Vec::new();
        for (position, skill) in (0..).zip(skills) {
            let frequencies = frequencies(skill, &mut reader);
            postings.resize_with(reader.vocabulary.len(), Vec::new);
            for ((term, next), frequency) in frequencies {
                let weight = weights::saturated(frequency);
                postings[term as usize].push(Posting { next, skill: position, weight });
            }
        }
        for list in &mut postings {
            list.sort_by_key(|posting| posting.next);
            list.shrink_to_fit();
        }
        Self { vocabulary: reader.vocabulary, postings }
    }

    /// The score of each skill, by its position; zero if it does not match or is not `admitted`.
    ///
    /// A term's rarity is counted among the admitted skills, or the order would tell what the others say.
    pub(super) fn scores(&self, query: &str, admitted: &[bool]) -> Vec<f32> {
        let skills = admitted.iter().filter(|&&is_admitted| is_admitted).count();
        let mut scores = vec![0.0; admitted.len()];
        for (key, importance) in self.keys(query) {
            let matches = self.matches(key).iter().filter(|posting| admitted[posting.skill as usize]);
            let factor = importance * weights::rarity(matches.clone().count(), skills);
            for posting in matches {
                scores[posting.skill as usize] += factor * posting.weight;
            }
        }
        scores
    }

    /// What to look for, once each, and how much it counts. In the query's order, so sums always round alike.
    fn keys(&self, query: &str) -> Vec<(Key, f32)> {
        let terms = self.vocabulary.look_up(query);
        let singles = terms.iter().flatten().map(|&(term, unit)| ((term, ALONE), weights::alone(unit)));
        let pairs = terms.windows(2).filter_map(|pair| {
            let ((term, unit), (next, next_unit)) = pair[0].zip(pair[1])?;
            Some(((term, next), weights::together(unit, next_unit)))
        });
        let mut seen = HashSet::new();
        singles.chain(pairs).filter(|&(key, _)| seen.insert(key)).collect()
    }

    fn matches(&self, (term, next): Key) -> &[Posting] {
        let list = &self.postings[term as usize];
        &list[list.partition_point(|posting| posting.next < next)
            ..list.partition_point(|posting| posting.next <= next)]
    }
}

/// The weighted frequency of each term and pair in one skill.
fn frequencies(skill: &Skill, reader: &mut Reader) -> Vec<(Key, f32)> {
    let mut found = Vec::new();
    for field in Field::ALL {
        let terms = reader.read(&field.text(skill));
        for (place, &term) in terms.iter().enumerate() {
            let weight = field.occurrence(place, terms.len());
            found.push(((term, ALONE), weight));
            found.extend(terms.get(place + 1).map(|&next| ((term, next), weight)));
        }
    }
    // A stable sort, so that equal texts are summed in the same order and tie exactly.
    found.sort_by_key(|&(key, _)| key);
    found
        .chunk_by(|a, b| a.0 == b.0)
        .map(|run| (run[0].0, run.iter().map(|(_, weight)| weight).sum()))
        .collect()
}

// A derived one would print every posting.
impl fmt::Debug for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Index").field("terms", &self.vocabulary.len()).finish_non_exhaustive()
    }
}
