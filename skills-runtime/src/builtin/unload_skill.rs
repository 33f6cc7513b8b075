//! The tool `unload_skill`.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::normalize_name;
use crate::discovery::arguments::{name_parameter, object};
use crate::runtime::builtin::{BuiltinCall, BuiltinTool, Definition, SessionAccess};
use crate::runtime::{BuildError, Settings};
use crate::tool::ToolError;
use crate::wording::quoted;
use crate::{SkillRuntimeBuilder, ToolAnnotations, ToolOutput, ToolSpec};

struct Unloading(bool);

impl SkillRuntimeBuilder {
    /// Offers `unload_skill`, with which the model [deactivates](crate::Session::deactivate) a skill.
    pub fn unloading(mut self, is_on: bool) -> Self {
        self.settings.extend(Unloading(is_on));
        self
    }
}

#[derive(Debug)]
pub(super) struct UnloadSkill;

#[async_trait]
impl BuiltinTool for UnloadSkill {
    fn set_up(&self, settings: &mut Settings) -> Result<Option<Definition>, BuildError> {
        let spec = ToolSpec::new(
            "unload_skill",
            "Stop using a skill, once the task that it covers is done.",
            object(json!({"name": name_parameter()}), &["name"]),
        )
        .annotated(ToolAnnotations::READ_ONLY.with_read_only(false));
        let is_on = matches!(settings.extensions.get(), Some(Unloading(true)));
        Ok(is_on.then(|| Definition { is_stateful: true, ..Definition::new(spec) }))
    }

    async fn normalize(&self, session: &dyn SessionAccess, arguments: &mut Value) -> Result<(), String> {
        normalize_name(session, arguments).map(drop)
    }

    async fn run(&self, call: BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
        let skill = call.session.named_in(call.arguments)?;
        let name = quoted(skill.name());
        if !call.session.deactivate(skill) {
            return Err(ToolError::Malformed(format!("the skill {name} is not in use")));
        }
        Ok(ToolOutput::new(format!("The skill {name} is unloaded, and its instructions no longer apply.")))
    }
}
