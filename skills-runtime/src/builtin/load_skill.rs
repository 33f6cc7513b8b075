//! The tool `load_skill`.

use async_trait::async_trait;

use super::discovery_tool;
use crate::discovery::load;
use crate::runtime::builtin::{BuiltinCall, BuiltinTool, Definition};
use crate::runtime::{BuildError, Settings};
use crate::tool::ToolError;

#[derive(Debug)]
pub(super) struct LoadSkill;

#[async_trait]
impl BuiltinTool for LoadSkill {
    fn set_up(&self, settings: &mut Settings) -> Result<Option<Definition>, BuildError> {
        Ok(discovery_tool(&load::TOOL, settings))
    }

    async fn run(&self, call: BuiltinCall<'_>) -> Result<String, ToolError> {
        let skill = call.session.read(call.session.named_in(call.arguments)?.name()).await?;
        Ok(call.session.with_notes(skill, &load::instructions(skill)))
    }

    /// The skill becomes active only here, once it is certain that the model gets its instructions.
    async fn finish(&self, call: BuiltinCall<'_>) -> Result<(), String> {
        call.session.activate(call.session.named_in(call.arguments)?);
        Ok(())
    }
}
