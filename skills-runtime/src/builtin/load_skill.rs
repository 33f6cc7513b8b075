//! The tool `load_skill`.

use async_trait::async_trait;
use serde_json::Value;

use super::{discovery_tool, normalize_name};
use crate::ToolOutput;
use crate::discovery::load;
use crate::runtime::builtin::{BuiltinCall, BuiltinTool, Definition, SessionAccess};
use crate::runtime::{BuildError, Settings};
use crate::tool::ToolError;

#[derive(Debug)]
pub(super) struct LoadSkill;

#[async_trait]
impl BuiltinTool for LoadSkill {
    fn set_up(&self, settings: &mut Settings) -> Result<Option<Definition>, BuildError> {
        Ok(discovery_tool(&load::TOOL, settings))
    }

    async fn normalize(&self, session: &dyn SessionAccess, arguments: &mut Value) -> Result<(), String> {
        normalize_name(session, arguments).map(drop)
    }

    async fn run(&self, call: BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
        let skill = call.session.read(call.arguments.text("name")).await?;
        Ok(ToolOutput::new(call.session.with_notes(skill, &load::instructions(skill))))
    }

    /// The skill becomes active only here, once it is certain that the model gets its instructions.
    async fn finish(&self, call: BuiltinCall<'_>) -> Result<(), String> {
        call.session.activate(call.session.named_in(call.arguments)?);
        Ok(())
    }
}
