//! The tool `write_file`.

use serde_json::json;

use super::files::{path_parameter, written};
use crate::builtin::BuiltinCall;
use crate::discovery::arguments::{object, parameter};
use crate::tool::ToolError;
use crate::wording::quoted;
use crate::{ToolAnnotations, ToolOutput, ToolSpec};

pub(super) fn spec() -> ToolSpec {
    let properties = json!({"path": path_parameter(), "content": parameter("string", "The whole text.")});
    let description = "Write a text file in the workspace, in the place of any that is there.";
    ToolSpec::new("write_file", description, object(properties, &["path", "content"]))
        .annotated(ToolAnnotations::new().with_idempotent(true).with_open_world(false))
}

pub(super) async fn run(call: &BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
    let workspace = call.session.workspace();
    let (path, content) = (call.arguments.text("path"), call.arguments.text("content"));
    let _editing = workspace.editing.lock().await;
    workspace.write(path, content).await?;
    Ok(written(path, format!("Wrote {} bytes to {}.", content.len(), quoted(path))))
}
