//! What a built-in tool is: the steps of its calls, and how it is offered and governed.

use std::fmt::Debug;

use async_trait::async_trait;
use serde_json::Value;

use crate::discovery::arguments::Arguments;
use crate::session::SessionRun;
use crate::tool::ToolError;
use crate::{Skill, SkillGovernance, ToolOutput, ToolSpec};

/// The steps of a call of a built-in tool, in their order. Each `String` error is the answer for the model.
#[async_trait]
pub(crate) trait BuiltinTool: Debug + Send + Sync {
    /// Resolves the names and paths in the arguments, which already have their types, before any guardrail sees
    /// them. Doing it twice must change nothing.
    async fn normalize(&self, _session: SessionRun<'_>, _arguments: &mut Value) -> Result<(), String> {
        Ok(())
    }

    /// Slow set-up, once the input guardrails have allowed the call. It does not count against the timeout.
    async fn prepare(&self, _call: &mut BuiltinCall<'_>) -> Result<(), String> {
        Ok(())
    }

    async fn run(&self, call: &BuiltinCall<'_>) -> Result<ToolOutput, ToolError>;

    /// What the tool had produced by the time that it timed out.
    async fn partial_answer(&self, _call: &BuiltinCall<'_>) -> Option<ToolOutput> {
        None
    }

    /// Called if the tool succeeded and the output guardrails have let its answer through.
    fn finish(&self, _session: SessionRun<'_>, _arguments: Arguments<'_>) -> Result<(), String> {
        Ok(())
    }
}

/// A call of a built-in tool. It is dropped as soon as the tool has run.
pub(crate) struct BuiltinCall<'a> {
    pub(crate) session: SessionRun<'a>,
    pub(crate) arguments: Arguments<'a>,
    #[cfg(feature = "scripts")]
    pub(crate) timeout: Option<std::time::Duration>,
    /// Set by [`BuiltinTool::prepare`] for a tool that works in the workspace.
    #[cfg(feature = "scripts")]
    pub(crate) prepared: Option<crate::workspace::Prepared>,
}

/// How a built-in tool is offered and governed.
#[derive(Debug)]
pub(crate) struct Definition {
    pub(crate) tool: &'static dyn BuiltinTool,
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
    pub(super) fn new(tool: &'static dyn BuiltinTool, spec: ToolSpec) -> Self {
        Self {
            tool,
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
