//! The tool `load_skill_resource`.

use async_trait::async_trait;
use serde_json::Value;

use super::{discovery_tool, normalize_name};
use crate::ToolOutput;
use crate::discovery::arguments::Arguments;
use crate::discovery::{picture, resource};
use crate::runtime::builtin::{BuiltinCall, BuiltinTool, Definition, SessionAccess};
use crate::runtime::{BuildError, Settings};
use crate::tool::ToolError;

#[derive(Debug)]
pub(super) struct LoadSkillResource;

#[async_trait]
impl BuiltinTool for LoadSkillResource {
    fn set_up(&self, settings: &mut Settings) -> Result<Option<Definition>, BuildError> {
        Ok(discovery_tool(&resource::TOOL, settings))
    }

    async fn normalize(&self, session: &dyn SessionAccess, arguments: &mut Value) -> Result<(), String> {
        let skill = session.read(normalize_name(session, arguments)?.name()).await?;
        arguments["path"] = resource::resolve(skill, Arguments(arguments).text("path"))?.into();
        Ok(())
    }

    async fn run(&self, call: BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
        let skill = call.session.read(call.arguments.text("name")).await?;
        if call.session.shows_images()
            && let Some(output) = picture::of_resource(skill, call.arguments)
        {
            return Ok(output);
        }
        Ok(ToolOutput::new(resource::read(
            skill,
            call.arguments.text("path"),
            call.arguments.count("offset"),
        )?))
    }
}
