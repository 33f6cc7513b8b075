//! The tools and guardrails that code has supplied, wherever it did so.

use std::collections::{HashMap, HashSet};

use skills_format::name::normalized;

use super::functions::{Candidate, Supplier};
use super::{BuildError, Settings};
use crate::model::bindings::{self, Binding};
use crate::tool::predicate::Predicate;
use crate::{Guardrail, Skill, SkillSet};

/// The guardrails that skills can name.
#[derive(Debug)]
pub(super) struct Guardrails(Vec<Guardrail>);

/// The tools and guardrails in the order of their declaration, which decides between two of one name.
pub(super) fn supplied(set: &SkillSet, settings: &Settings) -> (Vec<Candidate>, Guardrails) {
    let (mut tools, mut guardrails, mut attached) = (Vec::new(), Vec::new(), Vec::new());
    for binding in bindings::union([&set.contents.bindings, &settings.base.contents.bindings]).iter() {
        let brought = |tool| Candidate::new(tool, Supplier::Binding(binding.identity()));
        match binding {
            Binding::MacroTool(make) => tools.push(brought(make())),
            Binding::Tool(tool) => tools.push(brought(tool.clone())),
            Binding::MacroGuardrail(make) => guardrails.push(make()),
            Binding::Guardrail(guardrail) => attached.push(guardrail.clone()),
            Binding::Enabled(_) => {}
        }
    }
    tools.extend(settings.tools.iter().cloned());
    // A guardrail that was supplied for skills to name beats an attached one with the same name.
    guardrails.extend(settings.named_guardrails.iter().chain(&settings.guardrails_for_all).cloned());
    guardrails.extend(attached);
    (tools, Guardrails(guardrails))
}

/// Each predicate, with its skill's position: those that code attached, then those that the builder was given.
pub(super) fn predicates(set: &SkillSet, settings: &Settings) -> Vec<(usize, Predicate)> {
    let mut named: HashMap<_, Vec<&Predicate>> = HashMap::new();
    for (name, predicate) in &settings.predicates {
        named.entry(normalized(name)).or_default().push(predicate);
    }
    let mut all = Vec::new();
    for (position, skill) in set.iter().enumerate() {
        let attached = skill.bindings.iter().filter_map(|binding| match binding {
            Binding::Enabled(predicate) => Some(predicate),
            _ => None,
        });
        let given = named.get(&normalized(skill.name())).into_iter().flatten().copied();
        all.extend(attached.chain(given).map(|predicate| (position, predicate.clone())));
    }
    all
}

impl Guardrails {
    /// Those that `skill` names, then those that code attached to it.
    pub(super) fn of(&self, skill: &Skill) -> Result<Vec<Guardrail>, BuildError> {
        self.find(skill, skill.guardrails())
    }

    /// The guardrails that `skill` puts on the program's tools. Those that an untrusted skill names are left out.
    pub(super) fn on_tools_of(&self, skill: &Skill) -> Result<Vec<Guardrail>, BuildError> {
        self.find(skill, skill.fields().tool_guardrails())
    }

    fn find<'a>(
        &self,
        skill: &Skill,
        names: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<Guardrail>, BuildError> {
        let mut found = Vec::new();
        for name in names {
            // Guardrails of one name all run if their phases or their tools differ. Otherwise the first does.
            let (matching, mut kinds) = (self.0.iter().filter(|it| it.name() == name), HashSet::new());
            found.extend(matching.filter(|it| kinds.insert((it.is_input(), it.tool()))).cloned());
            if kinds.is_empty() {
                return Err(BuildError::MissingGuardrail {
                    skill: skill.name().to_owned(),
                    guardrail: name.to_owned(),
                });
            }
        }
        found.extend(skill.bindings.iter().filter_map(|binding| match binding {
            Binding::Guardrail(guardrail) => Some(guardrail.clone()),
            _ => None,
        }));
        Ok(found)
    }
}
