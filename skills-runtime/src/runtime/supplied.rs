//! The tools and guardrails that code has supplied, wherever it did so.

use skills_format::name::{TOOL_NAME_RULE, is_tool_name, normalized};

use super::{BuildError, Settings};
use crate::model::bindings;
use crate::tool::attach::Bound;
use crate::tool::predicate::Predicate;
use crate::{Guardrail, Skill, SkillSet, Tool};

/// Tools and guardrails in the order of their declaration, which decides between two of one name.
pub(super) struct Supplied<'a> {
    settings: &'a Settings,
    tools: Vec<Tool>,
    pub(super) guardrails: Guardrails,
}

/// The guardrails that skills can name.
#[derive(Debug, Clone)]
pub(super) struct Guardrails(Vec<Guardrail>);

impl<'a> Supplied<'a> {
    pub(super) fn new(set: &SkillSet, settings: &'a Settings) -> Self {
        let (mut tools, mut guardrails, mut attached) = (Vec::new(), Vec::new(), Vec::new());
        for binding in bindings::union([&set.contents.bindings, &settings.base.contents.bindings]).iter() {
            match binding.bound() {
                Bound::MacroTool(make) => tools.push(make()),
                Bound::Tool(tool) => tools.push(tool.clone()),
                Bound::MacroGuardrail(make) => guardrails.push(make()),
                Bound::Guardrail(guardrail) => attached.push(guardrail.clone()),
                Bound::Enabled(_) => {}
            }
        }
        tools.extend(settings.tools.iter().map(|(tool, _)| tool.clone()));
        // A guardrail that was supplied for skills to name beats an attached one with the same name.
        guardrails.extend(settings.named_guardrails.iter().chain(&settings.guardrails_for_all).cloned());
        guardrails.extend(attached);
        Self { settings, tools, guardrails: Guardrails(guardrails) }
    }

    /// Each tool, and whether one of its name is the agent's own.
    pub(super) fn tools(&self) -> impl Iterator<Item = Result<(&Tool, bool), BuildError>> {
        self.tools.iter().map(|tool| {
            let reason = if !is_tool_name(tool.name()) {
                TOOL_NAME_RULE
            } else if tool.spec().parameters()["type"] != "object" {
                "its arguments must be a struct with named fields, or `()`"
            } else {
                let is_own =
                    self.settings.tools.iter().any(|(own, is_own)| *is_own && own.name() == tool.name());
                return Ok((tool, is_own));
            };
            Err(BuildError::InvalidTool { tool: tool.name().to_owned(), reason })
        })
    }

    pub(super) fn predicates_of(&self, skill: &Skill) -> Vec<Predicate> {
        let attached = skill.bindings.iter().filter_map(|binding| match binding.bound() {
            Bound::Enabled(predicate) => Some(predicate),
            _ => None,
        });
        let named =
            self.settings.predicates.iter().filter(|(name, _)| normalized(name) == normalized(skill.name()));
        attached.chain(named.map(|(_, predicate)| predicate)).cloned().collect()
    }
}

impl Guardrails {
    /// Those that `skill` names, then those that code attached to it.
    pub(super) fn of(&self, skill: &Skill) -> Result<Vec<Guardrail>, BuildError> {
        let mut found = Vec::new();
        for name in skill.guardrails() {
            let first = |is_input| self.0.iter().find(|g| g.name() == name && g.is_input() == is_input);
            let phases = [first(true), first(false)];
            if phases.iter().all(Option::is_none) {
                return Err(BuildError::MissingGuardrail {
                    skill: skill.name().to_owned(),
                    guardrail: name.to_owned(),
                });
            }
            found.extend(phases.into_iter().flatten().cloned());
        }
        found.extend(skill.bindings.iter().filter_map(|binding| match binding.bound() {
            Bound::Guardrail(guardrail) => Some(guardrail.clone()),
            _ => None,
        }));
        Ok(found)
    }
}
