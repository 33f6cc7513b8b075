//! The tool `edit_file`.

use serde_json::json;

use super::files::{FILE_BYTES, write};
use super::place::Place;
use crate::builtin::BuiltinCall;
use crate::discovery::arguments::{object, parameter};
use crate::tool::ToolError;
use crate::wording::quoted;
use crate::workspace::ToolFiles;
use crate::{ToolAnnotations, ToolOutput, ToolSpec};

pub(super) fn spec(place: &Place) -> ToolSpec {
    let properties = json!({
        "path": parameter("string", place.path),
        "old_string": parameter("string", "The exact text to replace, with enough around it to be unique."),
        "new_string": parameter("string", "The text to put in its place."),
        "replace_all": parameter("boolean", "True to replace it everywhere in the file."),
    });
    let description = format!("Replace a piece of text in a file in {}.", place.name);
    ToolSpec::new("edit_file", description, object(properties, &["path", "old_string", "new_string"]))
        .annotated(ToolAnnotations::new().with_open_world(false))
}

pub(super) async fn run(call: &BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
    let (workspace, arguments) = (call.session.workspace(), call.arguments);
    let (path, old, new) =
        (arguments.text("path"), arguments.text("old_string"), arguments.text("new_string"));
    let everywhere = arguments.0["replace_all"] == true;
    if old.is_empty() || old == new {
        return Err("`old_string` must be neither empty nor the same as `new_string`".to_owned().into());
    }

    let _editing = workspace.editing.lock().await;
    let bytes = ToolFiles(workspace).read(path, FILE_BYTES).await?;
    let text = String::from_utf8(bytes).map_err(|_| format!("{} is not UTF-8 text", quoted(path)))?;
    // Models write LF, whatever the file has.
    let is_crlf = text.contains("\r\n") && text.matches("\r\n").count() == text.matches('\n').count();
    let [old, new] = [old, new].map(|piece| {
        if is_crlf { piece.replace("\r\n", "\n").replace('\n', "\r\n") } else { piece.to_owned() }
    });
    let mistake = match text.matches(&old).count() {
        0 => format!("`old_string` is not in {}; read the file, and copy the text exactly", quoted(path)),
        count @ 2.. if !everywhere => {
            format!("`old_string` occurs {count} times; add the text around it, or set `replace_all`")
        }
        count if count.saturating_mul(new.len()) as u64 > FILE_BYTES => {
            format!("the edit would make the file larger than {FILE_BYTES} bytes")
        }
        count => {
            let answer = format!("Replaced {count} in {}.", quoted(path));
            return write(ToolFiles(workspace), path, text.replace(&old, &new), answer).await;
        }
    };
    Err(ToolError::Malformed(mistake))
}
