//! The tool `search_skills`.

use async_trait::async_trait;

use super::discovery_tool;
use crate::discovery::search;
use crate::runtime::builtin::{BuiltinCall, BuiltinTool, Definition};
use crate::runtime::{BuildError, Settings};
use crate::tool::ToolError;

#[derive(Debug)]
pub(super) struct SearchSkills;

#[async_trait]
impl BuiltinTool for SearchSkills {
    fn set_up(&self, settings: &mut Settings) -> Result<Option<Definition>, BuildError> {
        Ok(discovery_tool(&search::TOOL, settings))
    }

    async fn run(&self, call: BuiltinCall<'_>) -> Result<String, ToolError> {
        Ok((search::TOOL.answer)(call.session.listed(), call.arguments)?)
    }
}
