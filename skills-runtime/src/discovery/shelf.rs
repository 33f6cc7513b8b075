//! The part of a set that a model may see, and the answers that range over it.

use std::collections::BTreeSet;

use skills_format::limits::DESCRIPTION_CHARS;
use skills_format::name::normalized;

use super::catalog::entry;
use crate::arguments::Arguments;
use crate::{Skill, SkillSet, wording};

const SKILLS_PER_PAGE: usize = 25;

/// Every lookup for a model goes through here, so a skill that it may not see is in no answer or suggestion.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shelf<'a> {
    pub(crate) set: &'a SkillSet,
    /// Whether to show each skill, by its position. Without it, those that are not hidden.
    pub(crate) shown: Option<&'a [bool]>,
}

impl<'a> Shelf<'a> {
    pub(super) fn whole(set: &'a SkillSet) -> Self {
        Self { set, shown: None }
    }

    pub(super) fn shows(self, position: usize) -> bool {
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

    /// The skill that the argument `name` means, and its position in the set.
    pub(crate) fn named_in(self, arguments: Arguments<'_>) -> Result<(usize, &'a Skill), String> {
        let name = arguments.identifier("name")?;
        self.find(&name).ok_or_else(|| wording::unknown("skill", &name, self.skills().map(Skill::name)))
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

    /// The answer of `list_skills`.
    pub(crate) fn list(self, arguments: Arguments<'_>) -> Result<String, String> {
        let tag = arguments.optional_text("tag")?.map(str::trim).filter(|tag| !tag.is_empty());
        let page = arguments.optional_count("page")?.unwrap_or(1).max(1);
        let has_tag =
            |skill: &&Skill| tag.is_none_or(|tag| skill.tags().any(|own| own.eq_ignore_ascii_case(tag)));
        let skills: Vec<&Skill> = self.skills().filter(has_tag).collect();
        if skills.is_empty() {
            let tags: BTreeSet<&str> = self.skills().flat_map(Skill::tags).collect();
            return match tag {
                Some(tag) => {
                    Err(wording::unknown("tag", tag, tags) + "; leave `tag` out to list every skill")
                }
                None => Ok("There are no skills.".to_owned()),
            };
        }

        let pages = skills.len().div_ceil(SKILLS_PER_PAGE);
        let Some(shown) = skills.chunks(SKILLS_PER_PAGE).nth(page - 1) else {
            return Err(format!("there is no page {page}; the last is {pages}"));
        };
        let more = (page < pages)
            .then(|| format!("[Page {page} of {pages}. Call again with page {} for more.]", page + 1));
        Ok(shown
            .iter()
            .map(|skill| entry(skill, DESCRIPTION_CHARS))
            .chain(more)
            .collect::<Vec<_>>()
            .join("\n"))
    }
}
