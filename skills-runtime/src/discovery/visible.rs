//! The part of a set that a model may see.

use skills_format::name::{normalized, without_plugin};

use super::arguments::Arguments;
use crate::{Skill, SkillSet, wording};

/// Every lookup for a model goes through here, so a skill that it may not see is in no answer or suggestion.
#[derive(Debug, Clone, Copy)]
pub(crate) struct VisibleSkills<'a> {
    pub(crate) set: &'a SkillSet,
    /// Whether to show each skill, by its position. `None` shows all that are not hidden.
    pub(crate) shown: Option<&'a [bool]>,
}

impl<'a> VisibleSkills<'a> {
    pub(super) fn unhidden(set: &'a SkillSet) -> Self {
        Self { set, shown: None }
    }

    fn shows(self, position: usize) -> bool {
        self.shown.map_or_else(|| !self.set.as_slice()[position].is_hidden(), |shown| shown[position])
    }

    fn entries(self) -> impl Iterator<Item = (usize, &'a Skill)> {
        self.set.iter().enumerate().filter(move |&(position, _)| self.shows(position))
    }

    pub(crate) fn skills(self) -> impl Iterator<Item = &'a Skill> {
        self.entries().map(|(_, skill)| skill)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.skills().next().is_none()
    }

    /// Up to `limit` matches, best first, ranked as if the set held no other skills.
    #[cfg(feature = "search")]
    pub(super) fn search(self, query: &str, limit: usize) -> Vec<&'a Skill> {
        self.set.search_among(query, limit, |position| self.shows(position))
    }

    /// The skill that the argument `name` means, and its position in the set.
    pub(crate) fn named_in(self, arguments: Arguments<'_>) -> Result<(usize, &'a Skill), String> {
        let name = arguments.text("name");
        let found = self.find(name).or_else(|| self.find(without_plugin(name)));
        found.ok_or_else(|| wording::unknown("skill", name, self.skills().map(Skill::name)))
    }

    fn find(self, name: &str) -> Option<(usize, &'a Skill)> {
        match self.set.position(name).filter(|&position| self.shows(position)) {
            Some(position) => Some((position, &self.set.as_slice()[position])),
            None if name.is_ascii() => None,
            None => {
                let name = normalized(name);
                self.entries().find(|(_, skill)| normalized(skill.name()) == name)
            }
        }
    }

    /// The answer to a model that called a skill as if it were a tool.
    pub(crate) fn mistaken_for_tool(self, name: &str) -> Option<String> {
        let name = wording::quoted(self.find(name)?.1.name());
        Some(format!("{name} is a skill, not a tool; call `load_skill` with its name"))
    }
}
