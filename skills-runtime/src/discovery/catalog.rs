//! The list of skills that a model is shown, and what its budget cut from it.

use super::layout::Layout;
use super::{RECOMMENDED_SKILL_INSTRUCTIONS, VisibleSkills, paragraphs};
use crate::Skill;
use crate::tokens::TokenCounter;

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
    listed: Vec<String>,
    shortened: Vec<String>,
    omitted: Vec<String>,
}

impl SkillCatalog {
    /// The skills in the order of their names.
    pub(crate) fn new(visible: VisibleSkills<'_>, budget: &Budget) -> Self {
        let skills: Vec<&Skill> = visible.skills().collect();
        Self::of(Layout::even(&skills, budget))
    }

    /// The best matches for `request` first. Search misses synonyms, so the other skills follow.
    #[cfg(feature = "search")]
    pub(crate) fn for_request(visible: VisibleSkills<'_>, request: &str, budget: &Budget) -> Self {
        let mut skills = visible.search(request, usize::MAX);
        let matches: std::collections::HashSet<&str> = skills.iter().map(|skill| skill.name()).collect();
        skills.extend(visible.skills().filter(|skill| !matches.contains(skill.name())));
        Self::of(Layout::ranked(&skills, matches.len(), budget))
    }

    fn of(layout: Layout<'_>) -> Self {
        if layout.skills.is_empty() {
            return Self::default();
        }
        let name = |skill: &Skill| skill.name().to_owned();
        let shortened =
            layout.entries().filter(|(skill, chars)| skill.fields().summary().chars().count() > *chars);
        Self {
            text: layout.text(),
            listed: layout.entries().map(|(skill, _)| name(skill)).collect(),
            shortened: shortened.map(|(skill, _)| name(skill)).collect(),
            omitted: layout.skills[layout.listed..].iter().map(|skill| name(skill)).collect(),
        }
    }

    /// The block, or nothing if there are no skills to show.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The names of the skills that the block shows, in its order.
    pub fn listed(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.listed.iter().map(String::as_str)
    }

    /// The skills that are listed without the whole of their description.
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
