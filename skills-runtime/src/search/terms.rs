//! Turns words into numbered terms, so that the forms of a word match each other.

use foldhash::HashMap;
use rust_stemmers::{Algorithm, Stemmer};

use super::words::{self, Unit};
use super::{fold, pieces};

/// A term, by its place in a [`Vocabulary`].
pub(super) type Term = u32;

/// Every term that occurs in a set.
#[derive(Default)]
pub(super) struct Vocabulary(HashMap<Box<str>, Term>);

impl Vocabulary {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// The terms of a query in order, with `None` for one that no skill has.
    pub(super) fn look_up(&self, query: &str) -> Vec<Option<(Term, Unit)>> {
        let mut terms = Vec::new();
        words::split(query, |word, unit| {
            terms.extend(stem(word).map(|stem| self.0.get(&*stem).map(|&term| (term, unit))));
        });
        terms
    }

    fn add(&mut self, stem: String) -> Option<Term> {
        let next = Term::try_from(self.len()).ok()?;
        Some(*self.0.entry(stem.into()).or_insert(next))
    }
}

/// Gathers a vocabulary from the texts that it reads. Splitting and stemming are slow, so it remembers the results.
#[derive(Default)]
pub(super) struct Reader {
    pub(super) vocabulary: Vocabulary,
    /// The term of each word that has been read, or `None` for a stop word.
    words: HashMap<Box<str>, Option<Term>>,
    /// The same for short pieces with no more than one term, which is nearly all of them.
    pieces: HashMap<pieces::Key, Option<Term>>,
    edges: Vec<usize>,
}

impl Reader {
    /// The terms of `text`, in order.
    pub(super) fn read(&mut self, text: &str) -> Vec<Term> {
        let pieces = pieces::cut(text, &mut self.edges);
        let mut terms = Vec::with_capacity(pieces.len());
        for piece in pieces {
            let key = piece.key();
            if let Some(&term) = key.and_then(|key| self.pieces.get(&key)) {
                terms.extend(term);
                continue;
            }
            let before = terms.len();
            words::split(piece.text(), |word, _| {
                terms.extend(self.words.get(word).copied().unwrap_or_else(|| {
                    let term = stem(word).and_then(|stem| self.vocabulary.add(stem));
                    self.words.insert(word.into(), term);
                    term
                }));
            });
            if let Some(key) = key.filter(|_| terms.len() <= before + 1) {
                self.pieces.insert(key, terms.get(before).copied());
            }
        }
        terms
    }
}

/// What the forms of `word` share, or `None` for a stop word.
fn stem(word: &str) -> Option<String> {
    let word = fold::lowercase(word);
    if STOP_WORDS.contains(&&*word) {
        return None;
    }
    // Snowball leaves a plural that has no vowel, such as "PDFs".
    let is_acronym = |stem: &&str| {
        stem.len() > 1
            && !stem.ends_with('s')
            && stem.bytes().all(|b| b.is_ascii_lowercase() && !b"aeiouy".contains(&b))
    };
    let singular = word.strip_suffix('s').filter(is_acronym).unwrap_or(&word);
    Some(Stemmer::create(Algorithm::English).stem(singular).into_owned())
}

/// Requests are full of words such as "my" that skills seldom use, and being rare they would score high.
/// The fragments, such as "ll", are parts of contractions.
#[rustfmt::skip]
const STOP_WORDS: &[&str] = &[
    "a", "about", "after", "again", "all", "also", "am", "an", "and", "any", "anything", "are", "aren", "as",
    "at", "be", "because", "been", "before", "being", "both", "but", "by", "can", "could", "couldn", "d",
    "did", "didn", "do", "does", "doesn", "doing", "don", "each", "else", "for", "from", "had", "has", "have",
    "having", "he", "her", "here", "him", "his", "how", "i", "if", "in", "into", "is", "isn", "it", "its",
    "just", "ll", "m", "may", "me", "might", "mine", "must", "my", "myself", "no", "nor", "not", "of", "on",
    "or", "other", "our", "ours", "please", "re", "s", "shall", "she", "should", "shouldn", "so", "some",
    "something", "such", "t", "than", "that", "the", "their", "them", "then", "there", "these", "they",
    "this", "those", "to", "too", "us", "ve", "very", "was", "wasn", "we", "were", "what", "when", "where",
    "whether", "which", "while", "who", "whom", "whose", "why", "will", "with", "won", "would", "you", "your",
];
