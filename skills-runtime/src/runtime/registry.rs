//! A set of skills, bound to tools: which skill offers which tool, and under what policy.

use std::collections::{HashMap, HashSet};
use std::{mem, slice};

use skills_format::fields::{has_pattern, tool_name};

use super::functions::{Candidate, Functions};
use super::overview::Overview;
use super::supplied::{Guardrails, predicates, supplied};
use super::{Activation, BuildError, Implementation, RegisteredTool, SessionError, Settings};
use crate::builtin::{self, Definition, GovernedBy};
use crate::tool::policy::Policy;
use crate::tool::predicate::Predicate;
use crate::{Skill, SkillSet};

/// Everything that can be worked out before a call. A skill is identified by its position in `set`.
#[derive(Debug)]
pub(crate) struct Registry {
    pub(crate) set: SkillSet,
    pub(crate) overview: Overview,
    pub(crate) tools: Vec<RegisteredTool>,
    pub(crate) predicates: Vec<(usize, Predicate)>,
    pub(crate) has_discovery: bool,
    /// Each tool that is not supplied though a skill has a guardrail for it, and the name of that skill.
    pub(crate) unbound_guards: HashMap<String, String>,
    /// The untrusted skills that could not be bound, and so are not in `set`.
    left_out: Vec<Skill>,
    guardrails: Guardrails,
    tool_by_name: HashMap<String, usize>,
}

impl Registry {
    pub(super) fn bind(set: &SkillSet, settings: &Settings) -> Result<Self, BuildError> {
        Self::bind_without(set, &[], settings)
    }

    /// [`bind`](Self::bind) for a set that takes the place of `earlier`, and cannot lift its guardrails.
    pub(super) fn bind_in_place_of(
        earlier: &SkillSet,
        set: &SkillSet,
        settings: &Settings,
    ) -> Result<Self, BuildError> {
        // The program chose `set` whole, so even its untrusted skills replace those of their names.
        let all = earlier.overlay_where(set, |_, _| true);
        let is_kept = |skill: &Skill| set.find(skill.name()).is_some();
        let kept = SkillSet { name: set.name.clone(), ..all.filter(is_kept) };
        Self::bind_without(&kept, all.filter(|skill| !is_kept(skill)).as_slice(), settings)
    }

    /// The tools of the `removed` skills are still supplied, so those skills' guardrails stay on them.
    fn bind_without(set: &SkillSet, removed: &[Skill], settings: &Settings) -> Result<Self, BuildError> {
        let (tools, guardrails) = supplied(set, settings);
        let has_discovery = settings.activation == Activation::OnLoad
            || settings.discovery.unwrap_or_else(|| needs_discovery(set, &tools, settings.activation));
        let mut registry = Self {
            set: set.clone(),
            overview: Overview::new(set),
            tools: Vec::new(),
            predicates: Vec::new(),
            has_discovery,
            unbound_guards: HashMap::new(),
            left_out: Vec::new(),
            guardrails,
            tool_by_name: HashMap::new(),
        };
        for definition in builtin::definitions(settings, set, has_discovery) {
            registry.push(definition.spec.name().to_owned(), Implementation::Builtin(definition), settings);
        }
        for tool in tools {
            registry.register_function(tool, settings)?;
        }
        for skill in set.iter().chain(removed) {
            registry.guard_tools_of(skill)?;
        }
        registry.leave_out_unusable()?;
        registry.predicates = predicates(&registry.set, settings);
        for (position, skill) in registry.set.clone().iter().enumerate() {
            registry.register_skill(position, skill);
        }
        for tool in registry.tools.iter_mut().filter(|tool| tool.governed_by() != GovernedBy::NamedSkill) {
            let policy = mem::take(&mut tool.policy);
            tool.policy = tool.complete(policy);
        }
        Ok(registry)
    }

    fn push(&mut self, name: String, implementation: Implementation, settings: &Settings) {
        self.tool_by_name.insert(name.clone(), self.tools.len());
        self.tools.push(RegisteredTool::new(name, implementation, settings));
    }

    fn register_function(&mut self, candidate: Candidate, settings: &Settings) -> Result<(), BuildError> {
        let name = candidate.tool.name().to_owned();
        if let Some(reason) = candidate.tool.flaw() {
            return Err(BuildError::InvalidTool { tool: name, reason });
        }
        match self.tool_by_name.get(&name).map(|&index| &mut self.tools[index].implementation) {
            None => self.push(name, Implementation::Function(Functions(vec![candidate])), settings),
            Some(Implementation::Function(functions)) => functions.0.push(candidate),
            Some(Implementation::Builtin(..)) => {
                return Err(BuildError::InvalidTool {
                    tool: name,
                    reason: "a built-in tool has its name".to_owned(),
                });
            }
        }
        Ok(())
    }

    pub(super) fn warn_of_shared_names(&self) {
        for tool in &self.tools {
            if matches!(&tool.implementation, Implementation::Function(functions) if functions.differ()) {
                tracing::warn!(
                    tool = tool.name,
                    "different functions have this name; where both are offered, the first runs"
                );
            }
        }
    }

    /// Puts the guardrails of `skill` on the tools that it lists, and each typed one on its own tool, listed or not.
    fn guard_tools_of(&mut self, skill: &Skill) -> Result<(), BuildError> {
        let guardrails = self.guardrails.on_tools_of(skill)?;
        for guardrail in &guardrails {
            let listed = skill.fields().guarded_tools().filter(|name| guardrail.applies_to(name));
            for name in listed.chain(guardrail.tool()) {
                if let Some(tool) = self.listable(name) {
                    tool.policy.guard(slice::from_ref(guardrail));
                } else if self.tool(name).is_none() {
                    self.unbound_guards.insert(name.to_owned(), skill.name().to_owned());
                }
            }
        }
        Ok(())
    }

    /// Takes each untrusted skill that names a guardrail which is not supplied out of `set`. A trusted one is an
    /// error, but a stranger's text must not keep the program from starting.
    fn leave_out_unusable(&mut self) -> Result<(), BuildError> {
        for skill in &self.set {
            match self.guardrails.of(skill) {
                Ok(_) => {}
                Err(error) if skill.is_trusted() => return Err(error),
                Err(error) => {
                    tracing::warn!(skill = skill.name(), %error, "an untrusted skill is left out");
                    self.left_out.push(skill.clone());
                }
            }
        }
        // Filtering makes a new set, which would have to build its search index again.
        if !self.left_out.is_empty() {
            let names: HashSet<&str> = self.left_out.iter().map(Skill::name).collect();
            self.set = self.set.filter(|skill| !names.contains(skill.name()));
            self.overview = Overview::new(&self.set);
        }
        Ok(())
    }

    /// Offers the tools that `skill` lists and may offer, under its limits if it is trusted.
    fn register_skill(&mut self, position: usize, skill: &Skill) {
        for entry in skill.fields().tool_entries() {
            let Some(tool) = self.listable(tool_name(entry)) else { continue };
            if skill.is_trusted() {
                tool.policy.tighten(skill.governance());
            }
            if has_pattern(entry) && !tool.is_always_offered() {
                tracing::warn!(
                    skill = skill.name(),
                    entry,
                    "this entry of `allowed-tools` offers nothing, since its pattern cannot be enforced; \
                     list the tool by its name alone, and limit its calls with a guardrail"
                );
            } else if tool.skills.last() != Some(&position) {
                tool.skills.push(position);
                if let Implementation::Function(functions) = &mut tool.implementation {
                    functions.assign(position, skill);
                }
            }
        }
    }

    /// The tool that an entry of `allowed-tools` binds to. Any other entry is left to the host.
    fn listable(&mut self, name: &str) -> Option<&mut RegisteredTool> {
        Some(&mut self.tools[*self.tool_by_name.get(name)?])
            .filter(|tool| tool.governed_by() == GovernedBy::ListingSkills)
    }

    /// The set as it was given, with the skills that were left out.
    pub(super) fn given(&self) -> SkillSet {
        if self.left_out.is_empty() {
            return self.set.clone();
        }
        self.set.overlay(&SkillSet::of(self.left_out.clone(), self.set.contents.bindings.clone()))
    }

    /// The built-in tools that are on. They come first in `tools`.
    pub(crate) fn builtins(&self) -> impl Iterator<Item = &Definition> {
        self.tools.iter().map_while(|tool| match &tool.implementation {
            Implementation::Builtin(definition) => Some(definition),
            Implementation::Function(_) => None,
        })
    }

    pub(crate) fn tool(&self, name: &str) -> Option<&RegisteredTool> {
        self.tools.get(*self.tool_by_name.get(name)?)
    }

    /// The policy of `tool` in a call that names the skill at `position`, which has been read.
    pub(crate) fn policy_for(&self, tool: &RegisteredTool, position: usize) -> Result<Policy, BuildError> {
        let mut policy = tool.policy.clone();
        // The skill as listed and as read both apply. A source may list less than the skill has, and only the
        // listed one has the guardrails of a skill that it replaced.
        for skill in [&self.set.as_slice()[position], self.skill(position)] {
            policy.guard(&self.guardrails.of(skill)?);
            policy.tighten(skill.governance());
            if let (false, Implementation::Builtin(definition)) = (skill.is_trusted(), &tool.implementation) {
                policy.tighten(definition.default_limits);
            }
        }
        Ok(tool.complete(policy))
    }

    /// The skill at `position`, as far as it has been read.
    pub(crate) fn skill(&self, position: usize) -> &Skill {
        let listed = &self.set.as_slice()[position];
        #[cfg(feature = "load")]
        if let Some(whole) = listed.deferred.as_ref().and_then(|deferred| deferred.get()) {
            return whole;
        }
        listed
    }

    /// The skill at `position`, with its instructions and resources.
    #[cfg_attr(not(feature = "load"), expect(clippy::unused_async, reason = "only a source is awaited"))]
    pub(crate) async fn read(&self, position: usize) -> Result<&Skill, SessionError> {
        let listed = &self.set.as_slice()[position];
        #[cfg(feature = "load")]
        if let Some(deferred) = &listed.deferred {
            return deferred.read(listed).await;
        }
        Ok(listed)
    }
}

/// Whether the model could not reach some skill of `set`, or some file of one, without the discovery tools.
fn needs_discovery(set: &SkillSet, tools: &[Candidate], activation: Activation) -> bool {
    let supplied: HashSet<&str> = tools.iter().map(|candidate| candidate.tool.name()).collect();
    let offers = |entry: &str| !has_pattern(entry) && supplied.contains(tool_name(entry));
    set.iter().filter(|skill| !skill.is_hidden()).any(|skill| {
        // A listing does not say which files a skill has.
        #[cfg(feature = "load")]
        if skill.deferred.is_some() {
            return true;
        }
        let is_reached = activation == Activation::Eager || skill.fields().tool_entries().any(offers);
        !is_reached || skill.resources().next().is_some()
    })
}
