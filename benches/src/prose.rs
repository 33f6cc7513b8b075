//! Seeded text with the shape of real skills: a few common words, many rare ones, and Markdown's markup.

use std::iter;

use fastrand::Rng;

const SYLLABLES: [&str; 16] =
    ["ba", "con", "de", "fi", "gra", "in", "lo", "men", "nu", "or", "pre", "ra", "si", "ter", "ul", "ve"];

/// The vocabulary has two to the power of this many words.
const VOCABULARY_BITS: u32 = 15;

pub(crate) struct Prose(Rng);

impl Prose {
    pub(crate) fn seeded(seed: usize) -> Self {
        Self(Rng::with_seed(seed as u64))
    }

    /// Each doubling of rank is as likely as the next, which is Zipf's law.
    fn word(&mut self) -> String {
        let bits = self.0.u32(1..=VOCABULARY_BITS);
        let rank = self.0.usize(..1 << bits);
        let base = SYLLABLES.len();
        let digits = iter::successors(Some(rank), |rest| Some(rest / base).filter(|&rest| rest > 0));
        digits.map(|rest| SYLLABLES[rest % base]).collect()
    }

    pub(crate) fn words(&mut self, count: usize) -> String {
        iter::repeat_with(|| self.word()).take(count).collect::<Vec<_>>().join(" ")
    }

    /// Exactly `size` bytes: `start`, then sections with lists and code.
    pub(crate) fn markdown(&mut self, start: &str, size: usize) -> String {
        self.fill(start, size, |prose| {
            let [title, lead, aside, step, check, name] =
                [3, 30, 14, 10, 8, 1].map(|count| prose.words(count));
            format!(
                "\n## {title}\n\n{lead},\nand **{name}** — {aside}.\n\n- {step}\n- [ ] {check}\n\n\
                 ```python\n{name} = rows[0][\"{title}\"]\n```\n"
            )
        })
    }

    /// Exactly `size` bytes of a Python script.
    pub(crate) fn script(&mut self, size: usize) -> String {
        self.fill("#!/usr/bin/env python3\n", size, |prose| format!("print(\"{}\")\n", prose.words(8)))
    }

    pub(crate) fn noise(&mut self, size: usize) -> Vec<u8> {
        iter::repeat_with(|| self.0.u8(..)).take(size).collect()
    }

    /// Adds whole pieces while they fit, then a line of padding.
    fn fill(&mut self, start: &str, size: usize, piece: impl Fn(&mut Self) -> String) -> String {
        let mut text = start.to_owned();
        while let Some(piece) = Some(piece(self)).filter(|piece| text.len() + piece.len() < size) {
            text += &piece;
        }
        let padding = "#".repeat(size - text.len() - 1);
        text + &padding + "\n"
    }
}
