//! Textbook BM25, to compare with.

use std::collections::{BTreeSet, HashMap};

use rust_stemmers::{Algorithm, Stemmer};
use skills_runtime::{Skill, SkillSet};

const K1: f64 = 1.2;
const B: f64 = 0.75;

pub(super) struct Baseline<'a> {
    documents: Vec<Document<'a>>,
    terms: fn(&str) -> Vec<String>,
}

struct Document<'a> {
    skill: &'a Skill,
    counts: HashMap<String, f64>,
    length: f64,
}

impl<'a> Baseline<'a> {
    /// Descriptions alone, with no stemming or stop words.
    pub(super) fn descriptions(set: &'a SkillSet) -> Self {
        Self::new(set, |skill| skill.description().to_owned(), words)
    }

    /// The usual improvements: bodies, a threefold name and description, stemming and stop words.
    pub(super) fn whole_skills(set: &'a SkillSet) -> Self {
        let heading = |skill: &Skill| format!("{} {} ", skill.name(), skill.description());
        Self::new(set, |skill| heading(skill).repeat(3) + skill.instructions(), stems)
    }

    fn new(set: &'a SkillSet, text: impl Fn(&Skill) -> String, terms: fn(&str) -> Vec<String>) -> Self {
        let document = |skill| {
            let mut counts = HashMap::new();
            for term in terms(&text(skill)) {
                *counts.entry(term).or_default() += 1.0;
            }
            Document { skill, length: counts.values().sum(), counts }
        };
        Self { documents: set.iter().map(document).collect(), terms }
    }

    pub(super) fn search(&self, query: &str, limit: usize) -> Vec<&'a Skill> {
        let skills = self.documents.len() as f64;
        let mean_length = self.documents.iter().map(|document| document.length).sum::<f64>() / skills;
        let mut scored: Vec<_> = self.documents.iter().map(|document| (document, 0.0)).collect();
        for term in BTreeSet::from_iter((self.terms)(query)) {
            let matches =
                self.documents.iter().filter(|document| document.counts.contains_key(&term)).count() as f64;
            let rarity = ((skills - matches + 0.5) / (matches + 0.5)).ln_1p();
            for (document, score) in &mut scored {
                let count = document.counts.get(&term).copied().unwrap_or_default();
                *score += rarity * count / (count + K1 * (1.0 - B + B * document.length / mean_length));
            }
        }
        scored.retain(|&(_, score)| score > 0.0);
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored.into_iter().take(limit).map(|(document, _)| document.skill).collect()
    }
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn stems(text: &str) -> Vec<String> {
    let (stemmer, stop_words) = (Stemmer::create(Algorithm::English), stop_words::get("en"));
    let kept = words(text).into_iter().filter(|word| !stop_words.contains(&word.as_str()));
    kept.map(|word| stemmer.stem(&word).into_owned()).collect()
}
