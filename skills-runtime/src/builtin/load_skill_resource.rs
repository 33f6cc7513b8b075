//! The tool `load_skill_resource`.

use async_trait::async_trait;
use serde_json::Value;

use super::{discovery_tool, normalize_name};
use crate::discovery::arguments::Arguments;
use crate::discovery::resource;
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

    async fn run(&self, call: BuiltinCall<'_>) -> Result<String, ToolError> {
        let skill = call.session.read(call.arguments.text("name")).await?;
        Ok(resource::read(skill, call.arguments.text("path"), call.arguments.count("offset"))?)
    }
}
