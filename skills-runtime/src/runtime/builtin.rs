//! All that the runtime and a session know of a built-in tool, and all that such a tool knows of a session.

use std::fmt::Debug;
use std::time::Duration;

use async_trait::async_trait;
use serde_json::Value;

use super::{BuildError, Settings};
use crate::discovery::VisibleSkills;
use crate::discovery::arguments::Arguments;
use crate::tool::ToolError;
use crate::{Context, Skill, SkillGovernance, ToolOutput, ToolSpec};

/// A tool of this crate's own. Its async methods are the steps of a call, in their order.
///
/// Each `String` error is the answer for the model.
#[async_trait]
pub(crate) trait BuiltinTool: Debug + Send + Sync {
    /// Called once, as the runtime is built. Gives `None` if the tool is turned off.
    fn set_up(&self, settings: &mut Settings) -> Result<Option<Definition>, BuildError>;

    /// Resolves the names and paths in the arguments, which already have their types, before any guardrail sees
    /// them. Doing it twice must change nothing.
    async fn normalize(&self, _session: &dyn SessionAccess, _arguments: &mut Value) -> Result<(), String> {
        Ok(())
    }

    /// Slow set-up that the input guardrails have allowed, and that the timeout does not count. What it gives
    /// lasts until the tool has run, as [`BuiltinCall::prepared`].
    async fn prepare(&self, _call: BuiltinCall<'_>) -> Result<Context, String> {
        Ok(Context::new())
    }

    async fn run(&self, call: BuiltinCall<'_>) -> Result<ToolOutput, ToolError>;

    /// What the tool had to say by the time that it timed out.
    async fn partial_answer(&self, _call: BuiltinCall<'_>) -> Option<ToolOutput> {
        None
    }

    /// Called if the tool succeeded and the output guardrails have let its answer through.
    async fn finish(&self, _call: BuiltinCall<'_>) -> Result<(), String> {
        Ok(())
    }
}

/// How a built-in tool is offered and governed.
#[derive(Debug, Clone)]
pub(crate) struct Definition {
    pub(crate) spec: ToolSpec,
    pub(crate) governed_by: GovernedBy,
    /// The limits that apply where no skill sets them.
    pub(crate) default_limits: SkillGovernance,
    /// The limits that no skill can raise.
    pub(crate) max_limits: SkillGovernance,
    pub(crate) kept: Kept,
    /// If set, the tool is offered only while the model can name a skill that passes this test.
    pub(crate) needs_skill: Option<fn(&Skill) -> bool>,
    /// Whether it is useless unless a session lasts from call to call.
    pub(crate) is_stateful: bool,
    /// A paragraph for the system prompt, while the tool is offered.
    pub(crate) prompt_note: &'static str,
    /// A paragraph to follow a skill's instructions.
    pub(crate) skill_note: fn(&Skill) -> String,
}

impl Definition {
    /// A tool that no skill governs, offered as long as the model can name any skill.
    pub(crate) fn new(spec: ToolSpec) -> Self {
        Self {
            spec,
            governed_by: GovernedBy::NoSkill,
            default_limits: SkillGovernance::new(),
            max_limits: SkillGovernance::new(),
            kept: Kept::Start,
            needs_skill: Some(|_| true),
            is_stateful: false,
            prompt_note: "",
            skill_note: |_| String::new(),
        }
    }
}

/// What is kept of an answer that is over its token limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kept {
    Start,
    /// For a program, whose errors come last.
    StartAndEnd,
}

/// Which skills' guardrails and limits apply to a tool, besides the guardrails for all tools.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum GovernedBy {
    NoSkill,
    /// Those that list it in `allowed-tools`.
    ListingSkills,
    /// The one that the call's argument `name` means.
    NamedSkill,
}

/// A call of a built-in tool.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "some members serve only the tools of optional features")]
pub(crate) struct BuiltinCall<'a> {
    pub(crate) session: &'a dyn SessionAccess,
    pub(crate) arguments: Arguments<'a>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) prepared: &'a Context,
}

/// A session, with the skills of the run that a call started in.
#[async_trait]
#[allow(dead_code, reason = "some members serve only the tools of optional features")]
pub(crate) trait SessionAccess: Sync {
    fn context(&self) -> &Context;

    /// Whether an image file is to be answered with the picture.
    fn shows_images(&self) -> bool;

    /// The skills that the model may find.
    fn listed(&self) -> VisibleSkills<'_>;

    /// The skill that the argument `name` means. One from a source may lack its resources.
    fn named_in(&self, arguments: Arguments<'_>) -> Result<&Skill, String>;

    /// An enabled skill, with its instructions and resources.
    async fn read(&self, skill: &str) -> Result<&Skill, String>;

    fn is_enabled(&self, skill: &str) -> bool;

    /// The names of the enabled skills that are active.
    fn active_skills(&self) -> Vec<String>;

    /// Activates a skill whose instructions the caller has given to the model.
    fn activate(&self, skill: &Skill);

    /// Gives false if the skill was not active.
    fn deactivate(&self, skill: &Skill) -> bool;

    /// `instructions`, followed by each built-in tool's note on `skill`.
    fn with_notes(&self, skill: &Skill, instructions: &str) -> String;

    /// Ticks or unticks a checklist item, and gives the ids that are still open. `None` if the skill is not active.
    fn tick(&self, skill: &Skill, id: &str, is_done: bool) -> Option<Vec<String>>;
}
