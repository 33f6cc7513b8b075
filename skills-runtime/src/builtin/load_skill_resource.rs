//! The tool `load_skill_resource`.

use async_trait::async_trait;

use super::discovery_tool;
use crate::discovery::resource;
use crate::runtime::builtin::{BuiltinCall, BuiltinTool, Definition};
use crate::runtime::{BuildError, Settings};
use crate::tool::ToolError;

#[derive(Debug)]
pub(super) struct LoadSkillResource;

#[async_trait]
impl BuiltinTool for LoadSkillResource {
    fn set_up(&self, settings: &mut Settings) -> Result<Option<Definition>, BuildError> {
        Ok(discovery_tool(&resource::TOOL, settings))
    }

    async fn run(&self, call: BuiltinCall<'_>) -> Result<String, ToolError> {
        let skill = call.session.read(call.session.named_in(call.arguments)?.name()).await?;
        Ok(resource::read(skill, call.arguments)?)
    }
}
