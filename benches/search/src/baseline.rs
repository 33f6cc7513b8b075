//! Textbook BM25 over descriptions alone, with no stemming or stop words.

use std::collections::BTreeSet;

use skills_runtime::{Skill, SkillSet};

const K1: f64 = 1.2;
const B: f64 = 0.75;

pub(crate) struct Baseline<'a>(Vec<(&'a Skill, Vec<String>)>);

impl<'a> Baseline<'a> {
    pub(crate) fn new(set: &'a SkillSet) -> Self {
        Self(set.iter().map(|skill| (skill, words(skill.description()).collect())).collect())
    }

    pub(crate) fn search(&self, query: &str, limit: usize) -> Vec<&'a Skill> {
        let skills = self.0.len() as f64;
        let mean_length = self.0.iter().map(|(_, words)| words.len()).sum::<usize>() as f64 / skills;
        let mut scored: Vec<_> = self.0.iter().map(|&(skill, _)| (skill, 0.0)).collect();
        for word in words(query).collect::<BTreeSet<_>>() {
            let matches = self.0.iter().filter(|(_, words)| words.contains(&word)).count() as f64;
            let rarity = ((skills - matches + 0.5) / (matches + 0.5)).ln_1p();
            for ((_, score), (_, words)) in scored.iter_mut().zip(&self.0) {
                let count = words.iter().filter(|own| **own == word).count() as f64;
                *score += rarity * count / (count + K1 * (1.0 - B + B * words.len() as f64 / mean_length));
            }
        }
        scored.retain(|&(_, score)| score > 0.0);
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored.into_iter().take(limit).map(|(skill, _)| skill).collect()
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}
