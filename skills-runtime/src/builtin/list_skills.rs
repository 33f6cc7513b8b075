//! The tool `list_skills`.

use async_trait::async_trait;

use super::discovery_tool;
use crate::discovery::list;
use crate::runtime::builtin::{BuiltinCall, BuiltinTool, Definition};
use crate::runtime::{BuildError, Settings};
use crate::tool::ToolError;

#[derive(Debug)]
pub(super) struct ListSkills;

#[async_trait]
impl BuiltinTool for ListSkills {
    fn set_up(&self, settings: &mut Settings) -> Result<Option<Definition>, BuildError> {
        Ok(discovery_tool(&list::TOOL, settings))
    }

    async fn run(&self, call: BuiltinCall<'_>) -> Result<String, ToolError> {
        Ok((list::TOOL.answer)(call.session.listed(), call.arguments)?)
    }
}
