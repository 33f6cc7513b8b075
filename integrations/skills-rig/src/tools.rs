//! Keeps the session's tools in the agent's registry.

use std::sync::{Arc, Mutex};

use rig_agent::tool::server::ToolServerHandle;
use rig_agent::tool::{DynamicTool, ToolExecutionError, ToolOutput};
use rig_core::message::ToolName;
use serde_json::{Value, json};
use skills_runtime::{Session, ToolSpec};

use crate::interrupts::Interrupts;
use crate::{history, lock};

/// An agent's registry, and which tools in it are the session's. Clones share both.
#[derive(Clone)]
pub(crate) struct Registry {
    handle: ToolServerHandle,
    offered: Arc<Mutex<Vec<ToolSpec>>>,
}

impl Registry {
    pub(crate) fn new(handle: ToolServerHandle) -> Self {
        Self { handle, offered: Arc::default() }
    }

    /// Replaces the session's tools with those that it offers now, in its order, so that prompt caches hold.
    pub(crate) fn refresh(&self, session: &Session, interrupts: &Interrupts) -> Result<(), String> {
        let mut offered = lock(&self.offered);
        for spec in offered.drain(..) {
            self.handle.remove_tool(spec.name());
        }
        let own = self.handle.toolset();
        if let Some((tool, skill)) =
            own.names().find_map(|tool| Some((tool, session.skill_expecting_to_guard(tool)?)))
        {
            return Err(format!(
                "the skill `{skill}` has guardrails for `{tool}`, which would not run, since the tool was given to \
                 rig's builder; give it to `SkillRuntimeBuilder::skill_tool` instead"
            ));
        }
        for spec in session.tools() {
            // rig would silently replace the agent's own tool of the same name.
            if own.contains(spec.name()) {
                return Err(format!(
                    "the agent and its session both have a tool `{}`; rename one",
                    spec.name()
                ));
            }
            self.handle.add_dynamic_tool(governed(&spec, session.clone(), interrupts.clone())?);
            offered.push(spec);
        }
        Ok(())
    }
}

fn governed(spec: &ToolSpec, session: Session, interrupts: Interrupts) -> Result<DynamicTool, String> {
    let name = ToolName::new(spec.name()).map_err(|error| error.to_string())?;
    let tool = name.clone();
    Ok(DynamicTool::new(name, spec.description(), spec.parameters().clone(), move |arguments: Value| {
        let (session, interrupts, tool) = (session.clone(), interrupts.clone(), tool.clone());
        let arguments = if arguments.is_null() { json!({}) } else { arguments };
        Box::pin(async move {
            let outcome = session.call(tool.as_str(), arguments).await;
            let answer = interrupts.answer(outcome);
            let content = ToolOutput::content(history::content(&answer))?;
            if answer.is_error() {
                return Err(ToolExecutionError::other(answer.text()).with_model_output(content));
            }
            Ok(content)
        })
    }))
}
