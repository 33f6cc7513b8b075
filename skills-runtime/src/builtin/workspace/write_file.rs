//! The tool `write_file`.

use serde_json::json;

use super::files::write;
use super::place::Place;
use crate::builtin::BuiltinCall;
use crate::discovery::arguments::{object, parameter};
use crate::tool::ToolError;
use crate::wording::quoted;
use crate::workspace::ToolFiles;
use crate::{ToolAnnotations, ToolOutput, ToolSpec};

pub(super) fn spec(place: &Place) -> ToolSpec {
    let properties =
        json!({"path": parameter("string", place.path), "content": parameter("string", "The whole text.")});
    let description = format!("Write a text file in {}, in the place of any that is there.", place.name);
    ToolSpec::new("write_file", description, object(properties, &["path", "content"]))
        .annotated(ToolAnnotations::new().with_idempotent(true).with_open_world(false))
}

pub(super) async fn run(call: &BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
    let workspace = call.session.workspace();
    let (path, content) = (call.arguments.text("path"), call.arguments.text("content"));
    let _editing = workspace.editing.lock().await;
    let answer = format!("Wrote {} bytes to {}.", content.len(), quoted(path));
    write(ToolFiles(workspace), path, content.to_owned(), answer).await
}
