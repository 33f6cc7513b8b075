//! Tools, guardrails and predicates that travel with a skill.

use std::panic::RefUnwindSafe;

use super::predicate::Predicate;
use super::{Context, Guardrail, Tool};
use crate::SkillBuilder;

/// Something that code has attached to a skill or a set.
#[derive(Debug, Clone)]
pub enum Binding {
    /// A tool that was given to the macro, whose static data can hold only the function that makes it.
    MacroTool(fn() -> Tool),
    /// A guardrail that was given to the macro, for skills to name.
    MacroGuardrail(fn() -> Guardrail),
    /// A tool that the skill brings.
    Tool(Tool),
    /// A guardrail that runs on the skill's tools.
    Guardrail(Guardrail),
    /// Decides whether the skill is enabled.
    Enabled(Predicate),
}

// This keeps `Skill` unwind-safe. A panic in a callback is caught where it is called, and leaves no broken state.
impl RefUnwindSafe for Binding {}

impl Binding {
    /// Equal for a binding and its clones.
    pub(crate) fn identity(&self) -> usize {
        match self {
            Self::MacroTool(make) => *make as usize,
            Self::MacroGuardrail(make) => *make as usize,
            Self::Tool(tool) => tool.identity(),
            Self::Guardrail(guardrail) => guardrail.identity(),
            Self::Enabled(predicate) => predicate.identity(),
        }
    }
}

impl SkillBuilder {
    /// Lists `tool` in the skill's `allowed-tools`, and supplies it.
    pub fn tool(self, tool: Tool) -> Self {
        self.allowed_tool(tool.name()).bind(Binding::Tool(tool))
    }

    /// Runs `guardrail` on every tool that the skill lists.
    pub fn guardrail(self, guardrail: Guardrail) -> Self {
        self.bind(Binding::Guardrail(guardrail))
    }

    /// Enables the skill only where `predicate` holds, as [`SkillRuntimeBuilder::enabled`](crate::SkillRuntimeBuilder::enabled) does.
    pub fn enabled(self, predicate: impl Fn(&Context) -> bool + Send + Sync + 'static) -> Self {
        self.bind(Binding::Enabled(Predicate::new(predicate)))
    }

    /// [`enabled`](Self::enabled), for an async predicate.
    pub fn enabled_async<F>(self, predicate: impl Fn(Context) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = bool> + Send + 'static,
    {
        self.bind(Binding::Enabled(Predicate::new_async(predicate)))
    }

    fn bind(mut self, binding: Binding) -> Self {
        self.bindings.push(binding);
        self
    }
}
