//! The tool `bash`.

use async_trait::async_trait;
use serde_json::json;

use super::{provide, workspace_in, workspace_tool};
use crate::discovery::arguments::{object, parameter};
use crate::runtime::builtin::{BuiltinCall, BuiltinTool, Definition};
use crate::runtime::{BuildError, Settings};
use crate::tool::ToolError;
use crate::workspace::interpreter::CommandLine;
use crate::{ToolAnnotations, ToolSpec};

#[derive(Debug)]
pub(super) struct Bash;

#[async_trait]
impl BuiltinTool for Bash {
    fn set_up(&self, settings: &mut Settings) -> Result<Option<Definition>, BuildError> {
        let properties = json!({"command": parameter("string", "The command line.")});
        let description = "Run a command in a new shell at the workspace's root, where the folders uploads, \
            outputs and skills are, and get its exit code and output. Background jobs end with it.";
        workspace_tool(
            ToolSpec::new("bash", description, object(properties, &["command"]))
                .annotated(ToolAnnotations::new()),
            settings,
        )
    }

    async fn prepare(&self, call: BuiltinCall<'_>) -> Result<(), String> {
        provide(call.session, &call.session.active_skills()).await
    }

    async fn run(&self, call: BuiltinCall<'_>) -> Result<String, ToolError> {
        let command = CommandLine::new(&["bash"], &["-c", "--", call.arguments.text("command")]);
        workspace_in(call.session.extensions()).run("", call.timeout, |_, _| Ok(command)).await
    }
}
