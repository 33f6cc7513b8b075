//! The list of skills in the system prompt, fitted to a budget.

use skills_format::limits::DESCRIPTION_CHARS;

use super::{RECOMMENDED_SKILL_INSTRUCTIONS, Shelf, paragraphs};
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
    pub(crate) fn new(shelf: Shelf<'_>, budget: &Budget) -> Self {
        let skills: Vec<&Skill> = shelf.skills().collect();
        let length = |skill: &Skill| skill.description().chars().count();
        let fits = |count, chars| budget.counter.count(&render(&skills, count, chars)) <= budget.tokens;
        if skills.is_empty() {
            return Self::default();
        }

        let least = LEAST_DESCRIPTION_CHARS;
        let mut count = most_that_fits(0..=skills.len(), |count| fits(count, least));
        // The line about the rest can be longer than the last few entries.
        if skills.len() - count < 16 && fits(skills.len(), least) {
            count = skills.len();
        }
        let (listed, omitted) = skills.split_at(count);
        let longest = listed.iter().map(|skill| length(skill)).max().unwrap_or_default();
        let chars = if fits(count, longest) {
            longest
        } else {
            most_that_fits(least..=longest.min(DESCRIPTION_CHARS), |chars| fits(count, chars))
        };
        let name = |skill: &&Skill| skill.name().to_owned();
        Self {
            text: render(&skills, count, chars),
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

/// The block with the first `count` skills, each with up to `chars` characters of its description.
fn render(skills: &[&Skill], count: usize, chars: usize) -> String {
    let mut lines = vec!["<available_skills>".to_owned()];
    lines.extend(skills[..count].iter().map(|skill| entry(skill, chars)));
    if count < skills.len() {
        let tools =
            if cfg!(feature = "search") { "`search_skills` or `list_skills`" } else { "`list_skills`" };
        lines.push(format!("{} more not shown here; find them with {tools}.", skills.len() - count));
    }
    lines.push("</available_skills>".to_owned());
    lines.join("\n")
}

/// One skill on one line.
pub(super) fn entry(skill: &Skill, chars: usize) -> String {
    let name = escaped(skill.name()).replace('"', "&quot;");
    format!("<skill name=\"{name}\">{}</skill>", escaped(&shortened(skill.description(), chars)))
}
