//! A set of skills, bound to tools: who offers what, and under which policy.

use std::collections::HashMap;

use skills_format::record::tool_name;

use super::supply::{Guardrails, Supply};
use super::{Activation, BuildError, Settings};
use crate::discovery::DiscoveryTool;
use crate::governed::policy::Policy;
use crate::governed::predicate::Predicate;
use crate::governed::session::{SessionError, checklist};
use crate::{Skill, SkillSet, Tool, ToolSpec};

/// Everything that can be worked out before a call. A skill goes by its position in `set`.
#[derive(Debug)]
pub(crate) struct Roster {
    pub(crate) set: SkillSet,
    pub(crate) offers: Vec<Offer>,
    pub(crate) predicates: Vec<(usize, Predicate)>,
    pub(super) guardrails: Guardrails,
    offer_by_name: HashMap<String, usize>,
}

/// A tool that a model may be offered.
#[derive(Debug)]
pub(crate) struct Offer {
    pub(crate) spec: ToolSpec,
    pub(crate) action: Action,
    pub(crate) policy: Policy,
    /// The skills that list it.
    pub(crate) skills: Vec<usize>,
    /// Whether it is offered even if no skill lists it.
    pub(crate) is_own: bool,
}

/// What a call does.
#[derive(Debug)]
pub(crate) enum Action {
    Function(Tool),
    Discovery(DiscoveryTool),
    Checklist,
    /// With the timeout for a skill that sets none.
    #[cfg(feature = "scripts")]
    Script(std::time::Duration),
    #[cfg(feature = "scripts")]
    Workspace(crate::governed::scripts::WorkspaceTool),
}

impl Action {
    /// A skill that lists `load_skill` does not thereby govern the loading of every other.
    fn is_governed_by_lists(&self) -> bool {
        match self {
            Self::Function(_) => true,
            #[cfg(feature = "scripts")]
            Self::Workspace(_) => true,
            _ => false,
        }
    }
}

impl Roster {
    /// [`bind`](Self::bind) for a set that takes the place of `earlier`, and cannot lift its guardrails.
    pub(super) fn bind_in_place_of(
        earlier: &SkillSet,
        set: &SkillSet,
        settings: &Settings,
    ) -> Result<Self, BuildError> {
        let (all, is_kept) = (earlier.overlay(set), |skill: &Skill| set.find(skill.name()).is_some());
        let kept = SkillSet { name: set.name.clone(), ..all.filter(is_kept) };
        Self::bind_without(&kept, all.filter(|skill| !is_kept(skill)).as_slice(), settings)
    }

    pub(super) fn bind(set: &SkillSet, settings: &Settings) -> Result<Self, BuildError> {
        Self::bind_without(set, &[], settings)
    }

    /// The tools of a skill that is `gone` are still supplied, so its guardrails stay on them.
    fn bind_without(set: &SkillSet, gone: &[Skill], settings: &Settings) -> Result<Self, BuildError> {
        let supply = Supply::new(set, settings);
        let mut roster = Self {
            set: set.clone(),
            offers: Vec::new(),
            predicates: Vec::new(),
            guardrails: supply.guardrails.clone(),
            offer_by_name: HashMap::new(),
        };
        for (spec, action) in built_in(settings) {
            roster.add(spec, action, true, settings);
        }
        for entry in supply.tools() {
            let (tool, is_own) = entry?;
            match roster.offer_by_name.get(tool.name()).map(|&at| &mut roster.offers[at].action) {
                None => roster.add(tool.spec().clone(), Action::Function(tool.clone()), is_own, settings),
                Some(Action::Function(first)) => first.adopt_policy(tool),
                Some(_) => {
                    let (tool, reason) = (tool.name().to_owned(), "a built-in tool has its name");
                    return Err(BuildError::InvalidTool { tool, reason });
                }
            }
        }
        for skill in set.iter().chain(gone) {
            roster.guard_tools_of(skill)?;
        }
        for (position, skill) in set.iter().enumerate() {
            roster.enrol(position, skill, &supply, settings)?;
        }
        for offer in &mut roster.offers {
            if let Action::Function(tool) = &offer.action {
                offer.policy.conclude(&tool.policy);
            }
            #[cfg(feature = "scripts")]
            settings.scripts.conclude(offer);
        }
        Ok(roster)
    }

    fn add(&mut self, spec: ToolSpec, action: Action, is_own: bool, settings: &Settings) {
        let mut policy = Policy::default();
        policy.guard(&settings.guardrails_for_all);
        self.offer_by_name.insert(spec.name().to_owned(), self.offers.len());
        self.offers.push(Offer { spec, action, policy, skills: Vec::new(), is_own });
    }

    fn guard_tools_of(&mut self, skill: &Skill) -> Result<(), BuildError> {
        let guardrails = self.guardrails.of(skill)?;
        if guardrails.is_empty() {
            return Ok(());
        }
        for tool in skill.guarded_tools() {
            if let Some(offer) = self.listable(tool) {
                offer.policy.guard(&guardrails);
            }
        }
        Ok(())
    }

    fn enrol(
        &mut self,
        position: usize,
        skill: &Skill,
        supply: &Supply<'_>,
        settings: &Settings,
    ) -> Result<(), BuildError> {
        self.predicates
            .extend(supply.predicates_of(skill).into_iter().map(|predicate| (position, predicate)));
        let mut has_tools = false;
        for tool in skill.allowed_tools().map(tool_name) {
            // `Bash(git:*)` and `Bash(ls:*)` name one tool.
            if let Some(offer) = self.listable(tool).filter(|offer| offer.skills.last() != Some(&position)) {
                offer.policy.tighten(skill.governance());
                offer.skills.push(position);
                has_tools = true;
            }
        }
        if !has_tools
            && settings.activation == Activation::Lazy
            && settings.discovery.is_none()
            && !settings.has_discovery()
            && !skill.is_hidden()
        {
            return Err(BuildError::UnreachableSkill(skill.name().to_owned()));
        }
        Ok(())
    }

    /// The offer that an entry of `allowed-tools` binds to. Any other entry is the host's business.
    fn listable(&mut self, tool: &str) -> Option<&mut Offer> {
        Some(&mut self.offers[*self.offer_by_name.get(tool)?])
            .filter(|offer| offer.action.is_governed_by_lists())
    }

    pub(crate) fn offer(&self, tool: &str) -> Option<&Offer> {
        self.offers.get(*self.offer_by_name.get(tool)?)
    }

    /// The skill at `position`, as far as it has been read.
    pub(crate) fn skill(&self, position: usize) -> &Skill {
        let listed = &self.set.as_slice()[position];
        #[cfg(feature = "load")]
        if let Some(whole) = super::sourced::Deferred::of(listed).and_then(|deferred| deferred.get()) {
            return whole;
        }
        listed
    }

    /// The skill at `position`, with its instructions and resources.
    #[cfg_attr(
        not(feature = "load"),
        expect(clippy::unused_async, reason = "only a source has to be waited for")
    )]
    pub(crate) async fn read(&self, position: usize) -> Result<&Skill, SessionError> {
        let listed = &self.set.as_slice()[position];
        #[cfg(feature = "load")]
        if let Some(deferred) = super::sourced::Deferred::of(listed) {
            let failed = |cause| SessionError::Source { skill: listed.name().to_owned(), cause };
            return Box::pin(deferred.read(listed)).await.map_err(failed);
        }
        Ok(listed)
    }
}

fn built_in(settings: &Settings) -> Vec<(ToolSpec, Action)> {
    let mut tools = Vec::new();
    if settings.has_discovery() {
        tools.extend(DiscoveryTool::ALL.iter().map(|&tool| (tool.spec(), Action::Discovery(tool))));
    }
    if settings.checklist {
        tools.push((checklist::spec(), Action::Checklist));
    }
    #[cfg(feature = "scripts")]
    tools.extend(settings.scripts.tools());
    tools
}
