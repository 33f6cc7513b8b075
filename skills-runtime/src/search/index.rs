//! Which skills have each term, and each pair of neighbouring terms.

use std::collections::BTreeMap;
use std::{array, fmt};

use super::terms::{Reader, Term, Vocabulary};
use super::weights::{self, Field};
use crate::Skill;

/// A term and the one after it, or [`ALONE`].
type Key = (Term, Term);

const ALONE: Term = Term::MAX;

/// The terms of each of [`Field::ALL`].
type Document = [Vec<Term>; Field::ALL.len()];

/// An inverted index. Weights are worked out as it is built, so a query only adds up those of its own terms.
pub(crate) struct Index {
    vocabulary: Vocabulary,
    /// For each term, sorted by `next`. Most pairs occur once, so a list for each would be mostly overhead.
    postings: Vec<Vec<Posting>>,
    skills: usize,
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
        let documents: Vec<Document> =
            skills.iter().map(|skill| Field::ALL.map(|field| reader.read(&field.text(skill)))).collect();
        let usual_lengths =
            array::from_fn(|field| weights::usual_length(documents.iter().map(|terms| terms[field].len())));

        let mut postings = vec![Vec::new(); reader.vocabulary.len()];
        for (skill, document) in (0..).zip(documents) {
            for ((term, next), frequency) in frequencies(&document, usual_lengths) {
                postings[term as usize].push(Posting { next, skill, weight: weights::saturated(frequency) });
            }
        }
        for list in &mut postings {
            list.sort_by_key(|posting| posting.next);
            list.shrink_to_fit();
        }
        Self { vocabulary: reader.vocabulary, postings, skills: skills.len() }
    }

    /// The score of each skill, by its position; zero if it does not match.
    pub(super) fn scores(&self, query: &str) -> Vec<f32> {
        let mut scores = vec![0.0; self.skills];
        for (key, importance) in self.keys(query) {
            let matches = self.matches(key);
            let factor = importance * weights::rarity(matches.len(), self.skills);
            for posting in matches {
                scores[posting.skill as usize] += factor * posting.weight;
            }
        }
        scores
    }

    /// What to look for, once each, and how much it counts. The order is fixed, so sums always round alike.
    fn keys(&self, query: &str) -> BTreeMap<Key, f32> {
        let terms = self.vocabulary.look_up(query);
        let singles = terms.iter().flatten().map(|&(term, unit)| ((term, ALONE), weights::alone(unit)));
        let pairs = terms.windows(2).filter_map(|pair| {
            let ((term, unit), (next, next_unit)) = pair[0].zip(pair[1])?;
            Some(((term, next), weights::together(unit, next_unit)))
        });
        singles.chain(pairs).collect()
    }

    fn matches(&self, (term, next): Key) -> &[Posting] {
        let list = &self.postings[term as usize];
        &list[list.partition_point(|posting| posting.next < next)
            ..list.partition_point(|posting| posting.next <= next)]
    }
}

/// The weighted frequency of each term and pair in one skill.
fn frequencies(document: &Document, usual_lengths: [f32; Field::ALL.len()]) -> Vec<(Key, f32)> {
    let mut found = Vec::new();
    for ((field, terms), usual_length) in Field::ALL.into_iter().zip(document).zip(usual_lengths) {
        for (place, &term) in terms.iter().enumerate() {
            let weight = field.occurrence(place, terms.len(), usual_length);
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
