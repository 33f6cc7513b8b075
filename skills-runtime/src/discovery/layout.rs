//! Chooses how much of a list of skills fits in a catalogue's budget, and writes it out.

use skills_format::limits::DESCRIPTION_CHARS;

use super::Budget;
use crate::Skill;
use crate::tokens::most_that_fits;
use crate::wording::{escaped, shortened};

/// Below this, a description no longer tells a model when to use the skill.
const LEAST_DESCRIPTION_CHARS: usize = 80;

/// Which of `skills` a catalogue shows, and how. It always shows the first ones.
#[derive(Clone, Copy)]
pub(super) struct Layout<'a> {
    pub(super) skills: &'a [&'a Skill],
    pub(super) listed: usize,
    /// How many have a description. Any others that are listed have only their name.
    described: usize,
    /// The most characters of a description.
    chars: usize,
}

impl<'a> Layout<'a> {
    /// For skills of equal standing: descriptions are shortened, and then the last skills are left out.
    pub(super) fn even(skills: &'a [&'a Skill], budget: &Budget) -> Self {
        let shortest = Self { skills, listed: 0, described: skills.len(), chars: LEAST_DESCRIPTION_CHARS };
        shortest.with_most_skills(budget).with_longest_descriptions(budget)
    }

    /// For skills in the order of their rank, of which the first `matches` match a request.
    ///
    /// If they cannot all be described, the best matches are, in half of the budget. The other half holds names
    /// alone, since a name takes a third of the room and often says enough. `docs/search.md` has the measurements.
    #[cfg(feature = "search")]
    pub(super) fn ranked(skills: &'a [&'a Skill], matches: usize, budget: &Budget) -> Self {
        let even = Self::even(skills, budget);
        if even.listed == skills.len() {
            return even;
        }
        let half = Budget { tokens: budget.tokens / 2, ..budget.clone() };
        let best = Layout::even(&skills[..matches], &half);
        // However small the budget, the best match is described if it can be.
        let least = best.listed.max(even.listed.min(1));
        let named = Self { described: least, chars: best.chars, ..even }.with_most_skills(budget);
        // Room may be left after the last name.
        let fits = |described| Self { described, ..named }.fits(budget);
        Self { described: most_that_fits(least..=named.listed, fits), ..named }
    }

    fn with_most_skills(self, budget: &Budget) -> Self {
        let all = self.skills.len();
        // Each line is written once, however many sizes are tried.
        let (mut unwritten, mut lines) = (Self { listed: all, ..self }.lines(), Vec::new());
        let mut fits = |listed: usize| {
            lines.extend(unwritten.by_ref().take(listed.saturating_sub(lines.len())));
            budget.counter.count(&block(&lines[..listed], all - listed)) <= budget.tokens
        };
        let most = most_that_fits(0..=all, &mut fits);
        // The line about the rest can be longer than the last few entries.
        Self { listed: if all - most < 16 && fits(all) { all } else { most }, ..self }
    }

    fn with_longest_descriptions(self, budget: &Budget) -> Self {
        let lengths = self.skills[..self.listed].iter().map(|skill| skill.fields().summary().chars().count());
        let longest = lengths.fold(self.chars, usize::max);
        let fits = |chars| Self { chars, ..self }.fits(budget);
        if self.listed == self.skills.len() && fits(longest) {
            return Self { chars: longest, ..self };
        }
        Self { chars: most_that_fits(self.chars..=longest.min(DESCRIPTION_CHARS), fits), ..self }
    }

    fn fits(self, budget: &Budget) -> bool {
        budget.counter.count(&self.text()) <= budget.tokens
    }

    /// Each listed skill, with the most characters of its description that are shown.
    pub(super) fn entries(self) -> impl Iterator<Item = (&'a Skill, usize)> {
        let listed = self.skills[..self.listed].iter().enumerate();
        listed.map(move |(place, &skill)| (skill, if place < self.described { self.chars } else { 0 }))
    }

    fn lines(self) -> impl Iterator<Item = String> {
        self.entries().map(|(skill, chars)| entry(skill, chars))
    }

    pub(super) fn text(self) -> String {
        block(&self.lines().collect::<Vec<_>>(), self.skills.len() - self.listed)
    }
}

/// The catalogue of these `lines`, which leave `omitted` skills out.
fn block(lines: &[String], omitted: usize) -> String {
    let tools = if cfg!(feature = "search") { "`search_skills` or `list_skills`" } else { "`list_skills`" };
    let rest = (omitted > 0).then(|| format!("{omitted} more not shown here; find them with {tools}."));
    let body: String = lines.iter().chain(&rest).flat_map(|line| [line, "\n"]).collect();
    format!("<available_skills>\n{body}</available_skills>")
}

/// One skill on one line, with up to `chars` characters of its description.
pub(super) fn entry(skill: &Skill, chars: usize) -> String {
    let name = escaped(skill.name()).replace('"', "&quot;");
    let description =
        if chars == 0 { String::new() } else { escaped(&shortened(&skill.fields().summary(), chars)) };
    format!("<skill name=\"{name}\">{description}</skill>")
}
