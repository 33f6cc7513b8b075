//! Which skills have each term, and how well each matches a query.

use std::collections::HashSet;
use std::{fmt, mem};

use super::inverter::Inverter;
use super::pairs::Pairs;
use super::postings::Postings;
use super::terms::{Reader, Term, Vocabulary};
use super::weights::{self, Field};
use crate::Skill;

/// How many terms of a set are indexed, so that every number fits in a posting. That is gigabytes of text.
const MOST_TERMS: u32 = 1 << 29;

/// An inverted index. A match's weight depends on its own skill alone, so any part of the set can be searched as
/// if the rest were not there.
pub(crate) struct Index {
    vocabulary: Vocabulary,
    /// For each term, the position of each skill that has it, and its [packed](weights::packed) weight there.
    terms: Box<[Postings]>,
    pairs: Pairs,
}

/// What a query looks for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Term(Term),
    Pair(Term, Term),
}

impl Index {
    pub(super) fn new(skills: &[Skill]) -> Self {
        let (mut reader, mut tally) = (Reader::default(), Tally::default());
        let (mut terms, mut pairs) = (Inverter::default(), Inverter::default());
        let (mut starts, mut position) = (vec![0], 0);
        for (number, skill) in (0..).zip(skills) {
            for field in Field::ALL {
                let mut found = reader.read(&field.text(skill));
                let length = u32::try_from(found.len()).unwrap_or(u32::MAX).min(MOST_TERMS - position);
                found.truncate(length as usize);
                let occurrences = (0..length).map(|place| field.occurrence(place, length));
                tally.add(&found, occurrences, reader.vocabulary.len());
                pairs.extend(Pairs::postings(&found, position), reader.vocabulary.len());
                position += length;
                starts.push(position);
            }
            let posting =
                |(term, frequency)| (term, [number, weights::packed(weights::saturated(frequency))]);
            terms.extend(tally.drain().map(posting), reader.vocabulary.len());
        }
        let (terms, pairs) = (terms.finish(), Pairs { lists: pairs.finish(), starts });
        Self { vocabulary: reader.vocabulary, terms, pairs }
    }

    /// The score of each skill, by its position; zero if it does not match or is not `admitted`.
    ///
    /// A term's rarity is counted among the admitted skills only, so that the order reveals nothing of the others.
    pub(super) fn scores(&self, query: &str, admitted: &[bool]) -> Vec<f32> {
        let skills = admitted.iter().filter(|&&is_admitted| is_admitted).count();
        let mut scores = vec![0.0; admitted.len()];
        for (key, importance) in self.keys(query) {
            let mut matches = self.matches(key);
            matches.retain(|&(skill, _)| admitted[skill]);
            let factor = importance * weights::rarity(matches.len(), skills);
            for (skill, weight) in matches {
                scores[skill] += factor * weight;
            }
        }
        scores
    }

    /// What to look for, once each, and how much it counts. In the query's order, so sums always round alike.
    fn keys(&self, query: &str) -> Vec<(Key, f32)> {
        let terms = self.vocabulary.look_up(query);
        let singles = terms.iter().flatten().map(|&(term, unit)| (Key::Term(term), weights::alone(unit)));
        let pairs = terms.array_windows().filter_map(|&[first, second]| {
            let ((term, unit), (next, next_unit)) = first.zip(second)?;
            Some((Key::Pair(term, next), weights::together(unit, next_unit)))
        });
        let mut seen = HashSet::new();
        singles.chain(pairs).filter(|&(key, _)| seen.insert(key)).collect()
    }

    /// Each skill that has `key`, and its weight there.
    fn matches(&self, key: Key) -> Vec<(usize, f32)> {
        match key {
            Key::Term(term) => (self.terms[term as usize].iter())
                .map(|[skill, weight]| (skill as usize, weights::unpacked(weight)))
                .collect(),
            Key::Pair(first, second) => (self.pairs.frequencies(first, second).into_iter())
                .map(|(skill, frequency)| (skill, weights::saturated(frequency)))
                .collect(),
        }
    }
}

// A derived one would print every posting.
impl fmt::Debug for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Index").field("terms", &self.vocabulary.len()).finish_non_exhaustive()
    }
}

/// The weighted frequency of each term in one skill.
#[derive(Default)]
struct Tally {
    /// By term; zero for those that the skill lacks.
    frequencies: Vec<f32>,
    present: Vec<Term>,
}

impl Tally {
    fn add(&mut self, terms: &[Term], weights: impl Iterator<Item = f32>, vocabulary_size: usize) {
        self.frequencies.resize(vocabulary_size, 0.0);
        for (&term, weight) in terms.iter().zip(weights) {
            let frequency = &mut self.frequencies[term as usize];
            if *frequency == 0.0 {
                self.present.push(term);
            }
            *frequency += weight;
        }
    }

    /// Gives the frequencies, and leaves the tally empty for the next skill.
    fn drain(&mut self) -> impl Iterator<Item = (Term, f32)> {
        self.present.drain(..).map(|term| (term, mem::take(&mut self.frequencies[term as usize])))
    }
}
