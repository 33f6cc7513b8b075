//! The tool `search_skills`.

use async_trait::async_trait;

use super::discovery_tool;
use crate::discovery::search;
use crate::runtime::builtin::{BuiltinCall, BuiltinTool, Definition};
use crate::runtime::{BuildError, Settings};
use crate::tool::ToolError;
use crate::tool::callback::off_thread;
use crate::{Context, ToolOutput};

#[derive(Debug)]
pub(super) struct SearchSkills;

#[async_trait]
impl BuiltinTool for SearchSkills {
    fn set_up(&self, settings: &mut Settings) -> Result<Option<Definition>, BuildError> {
        Ok(discovery_tool(&search::TOOL, settings))
    }

    /// Indexing a large set takes seconds, during which the executor must go on serving other sessions.
    async fn prepare(&self, call: BuiltinCall<'_>) -> Result<Context, String> {
        let set = call.session.listed().set;
        if set.contents.index.get().is_none() {
            let set = set.clone();
            off_thread(move || _ = set.index()).await;
        }
        Ok(Context::new())
    }

    async fn run(&self, call: BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
        Ok(ToolOutput::new((search::TOOL.answer)(call.session.listed(), call.arguments)?))
    }
}
