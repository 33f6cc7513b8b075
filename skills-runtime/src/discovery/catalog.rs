//! The list of skills in the system prompt, fitted to a budget.

use skills_format::limits::DESCRIPTION_CHARS;

use super::{RECOMMENDED_SKILL_INSTRUCTIONS, VisibleSkills, paragraphs};
use crate::Skill;
use crate::tokens::{TokenCounter, most_that_fits};
use crate::wording::{escaped, shortened};

/// Below this, a description no longer tells a model when to use the skill.
const LEAST_DESCRIPTION_CHARS: usize = 80;

/// How much of the context the catalogue may take.
#[derive(Debug, Clone)]
pub(crate) struct Budget {
    pub(crate) tokens: usize,
    pub(crate) counter: TokenCounter,
}

impl Budget {
    fn holds(&self, text: &str) -> bool {
        self.counter.count(text) <= self.tokens
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self { tokens: 4000, counter: TokenCounter::default() }
    }
}

/// The `<available_skills>` block of a prompt, and what its budget cut from it.
///
/// The same skills and budget always give the same bytes, so a provider's prompt cache holds.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SkillCatalog {
    text: String,
    shortened: Vec<String>,
    omitted: Vec<String>,
}

impl SkillCatalog {
    pub(crate) fn new(visible: VisibleSkills<'_>, budget: &Budget) -> Self {
        let skills: Vec<&Skill> = visible.skills().collect();
        if skills.is_empty() {
            return Self::default();
        }
        let (listed, omitted) = skills.split_at(how_many(&skills, budget));
        let text = |chars| {
            let entries: Vec<String> = listed.iter().map(|skill| entry(skill, chars)).collect();
            block(&entries, omitted.len())
        };
        let length = |skill: &Skill| skill.summary().chars().count();
        let longest = listed.iter().map(|skill| length(skill)).max().unwrap_or_default();
        let chars = if omitted.is_empty() && budget.holds(&text(longest)) {
            longest
        } else {
            let sizes = LEAST_DESCRIPTION_CHARS..=longest.min(DESCRIPTION_CHARS);
            most_that_fits(sizes, |chars| budget.holds(&text(chars)))
        };
        let name = |skill: &&Skill| skill.name().to_owned();
        Self {
            text: text(chars),
            shortened: listed.iter().filter(|skill| length(skill) > chars).map(name).collect(),
            omitted: omitted.iter().map(name).collect(),
        }
    }

    /// The block, or nothing if there are no skills to show.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The skills that are listed with only the start of their description.
    pub fn shortened(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.shortened.iter().map(String::as_str)
    }

    /// The skills that are not listed. The model can still find and load them.
    pub fn omitted(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.omitted.iter().map(String::as_str)
    }

    pub(crate) fn prompt(&self, base: &str) -> String {
        if self.text.is_empty() {
            return base.to_owned();
        }
        paragraphs([RECOMMENDED_SKILL_INSTRUCTIONS, &self.text, base])
    }
}

/// How many of `skills` fit with their descriptions at the shortest.
fn how_many(skills: &[&Skill], budget: &Budget) -> usize {
    let mut unwritten = skills.iter().map(|skill| entry(skill, LEAST_DESCRIPTION_CHARS));
    let mut entries = Vec::new();
    let mut fits = |count: usize| {
        entries.extend(unwritten.by_ref().take(count.saturating_sub(entries.len())));
        budget.holds(&block(&entries[..count], skills.len() - count))
    };
    let count = most_that_fits(0..=skills.len(), &mut fits);
    // The line about the rest can be longer than the last few entries.
    if skills.len() - count < 16 && fits(skills.len()) { skills.len() } else { count }
}

fn block(entries: &[String], omitted: usize) -> String {
    let tools = if cfg!(feature = "search") { "`search_skills` or `list_skills`" } else { "`list_skills`" };
    let rest = (omitted > 0).then(|| format!("{omitted} more not shown here; find them with {tools}."));
    let mut lines = vec!["<available_skills>"];
    lines.extend(entries.iter().chain(&rest).map(String::as_str));
    lines.push("</available_skills>");
    lines.join("\n")
}

/// One skill on one line.
pub(super) fn entry(skill: &Skill, chars: usize) -> String {
    let name = escaped(skill.name()).replace('"', "&quot;");
    format!("<skill name=\"{name}\">{}</skill>", escaped(&shortened(&skill.summary(), chars)))
}
