//! Tools, guardrails and predicates that travel with a skill.

use std::any::Any;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::predicate::Predicate;
use super::{Context, Guardrail, Tool};
use crate::SkillBuilder;
use crate::model::bindings::{Attachment, Binding};
use crate::model::shared::Shared;

#[derive(Debug, Clone)]
pub(crate) enum Bound {
    /// Given to the macro, whose static data can hold only the function that makes it.
    MacroTool(fn() -> Tool),
    /// Given to the macro, for skills to name.
    MacroGuardrail(fn() -> Guardrail),
    Tool(Tool),
    /// Runs on the tools of the skill that has it.
    Guardrail(Guardrail),
    Enabled(Predicate),
}

// A panic in any of these is caught where it is called, and they hold no state of ours.
impl RefUnwindSafe for Bound {}

impl Binding {
    pub(crate) fn bound(&self) -> &Bound {
        (&*self.0 as &dyn Any).downcast_ref().expect("`Bound` is the only attachment")
    }
}

impl Attachment for Bound {
    fn identity(&self) -> usize {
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
        self.allowed_tool(tool.name()).bind(Bound::Tool(tool))
    }

    /// Runs `guardrail` on every tool that the skill lists.
    pub fn guardrail(self, guardrail: Guardrail) -> Self {
        self.bind(Bound::Guardrail(guardrail))
    }

    /// Enables the skill only where `predicate` holds, as [`SkillRuntimeBuilder::enabled`](crate::SkillRuntimeBuilder::enabled) does.
    pub fn enabled(self, predicate: impl Fn(&Context) -> bool + Send + Sync + 'static) -> Self {
        self.bind(Bound::Enabled(Predicate::new(predicate)))
    }

    /// [`enabled`](Self::enabled), for a predicate that must wait.
    pub fn enabled_async<F>(self, predicate: impl Fn(Context) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = bool> + Send + 'static,
    {
        self.bind(Bound::Enabled(Predicate::new_async(predicate)))
    }

    fn bind(mut self, bound: Bound) -> Self {
        self.bindings.push(Binding(Shared::Counted(Arc::new(bound))));
        self
    }
}
