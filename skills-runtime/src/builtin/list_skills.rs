//! The tool `list_skills`.

use async_trait::async_trait;
use serde_json::Value;

use super::discovery_tool;
use crate::discovery::arguments::Arguments;
use crate::discovery::list;
use crate::runtime::builtin::{BuiltinCall, BuiltinTool, Definition, SessionAccess};
use crate::runtime::{BuildError, Settings};
use crate::tool::ToolError;
use crate::{Skill, ToolOutput};

#[derive(Debug)]
pub(super) struct ListSkills;

#[async_trait]
impl BuiltinTool for ListSkills {
    fn set_up(&self, settings: &mut Settings) -> Result<Option<Definition>, BuildError> {
        Ok(discovery_tool(&list::TOOL, settings))
    }

    async fn normalize(&self, session: &dyn SessionAccess, arguments: &mut Value) -> Result<(), String> {
        // Tags match in any case, so all that match get the spelling of the first.
        let mut tags = session.listed().skills().flat_map(Skill::tags);
        let written = Arguments(arguments).text("tag").trim();
        if let Some(tag) = tags.find(|tag| tag.eq_ignore_ascii_case(written)) {
            arguments["tag"] = tag.into();
        }
        Ok(())
    }

    async fn run(&self, call: BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
        Ok(ToolOutput::new((list::TOOL.answer)(call.session.listed(), call.arguments)?))
    }
}
