//! The tool `write_file`.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::files::{normalize_path, path_parameter, written};
use super::{prepare, workspace_in, workspace_tool};
use crate::discovery::arguments::{object, parameter};
use crate::runtime::builtin::{BuiltinCall, BuiltinTool, Definition, SessionAccess};
use crate::runtime::{BuildError, Settings};
use crate::tool::ToolError;
use crate::wording::quoted;
use crate::{Context, ToolAnnotations, ToolOutput, ToolSpec};

#[derive(Debug)]
pub(super) struct WriteFile;

#[async_trait]
impl BuiltinTool for WriteFile {
    fn set_up(&self, settings: &mut Settings) -> Result<Option<Definition>, BuildError> {
        let properties = json!({"path": path_parameter(), "content": parameter("string", "The whole text.")});
        let description = "Write a text file in the workspace, in the place of any that is there.";
        workspace_tool(
            ToolSpec::new("write_file", description, object(properties, &["path", "content"]))
                .annotated(ToolAnnotations::new().with_idempotent(true).with_open_world(false)),
            settings,
        )
    }

    async fn normalize(&self, session: &dyn SessionAccess, arguments: &mut Value) -> Result<(), String> {
        normalize_path(session, arguments).await
    }

    async fn prepare(&self, call: BuiltinCall<'_>) -> Result<Context, String> {
        prepare::for_files(call.session).await
    }

    async fn run(&self, call: BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
        let workspace = workspace_in(call.session.context());
        let (path, content) = (call.arguments.text("path"), call.arguments.text("content"));
        let _editing = workspace.editing.lock().await;
        workspace.write(path, content).await?;
        Ok(written(path, format!("Wrote {} bytes to {}.", content.len(), quoted(path))))
    }
}
