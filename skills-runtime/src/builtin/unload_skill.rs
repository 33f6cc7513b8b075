//! The tool `unload_skill`.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{BuiltinCall, BuiltinTool, Definition, normalize_name};
use crate::discovery::arguments::{name_parameter, object};
use crate::session::SessionRun;
use crate::tool::ToolError;
use crate::wording::quoted;
use crate::{ToolAnnotations, ToolOutput, ToolSpec};

pub(super) fn definition() -> Definition {
    let description = "Stop using a skill, once the task that it covers is done.";
    let spec =
        ToolSpec::new("unload_skill", description, object(json!({"name": name_parameter()}), &["name"]))
            .annotated(ToolAnnotations::READ_ONLY.with_read_only(false));
    Definition { is_stateful: true, ..Definition::new(&UnloadSkill, spec) }
}

#[derive(Debug)]
struct UnloadSkill;

#[async_trait]
impl BuiltinTool for UnloadSkill {
    async fn normalize(&self, session: SessionRun<'_>, arguments: &mut Value) -> Result<(), String> {
        normalize_name(session, arguments).map(drop)
    }

    async fn run(&self, call: &BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
        let skill = call.session.named_in(call.arguments)?;
        let name = quoted(skill.name());
        if !call.session.deactivate(skill) {
            return Err(ToolError::Malformed(format!("the skill {name} is not in use")));
        }
        Ok(ToolOutput::new(format!("The skill {name} is unloaded, and its instructions no longer apply.")))
    }
}
