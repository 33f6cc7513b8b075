//! The tool `read_file`.

use std::io::ErrorKind;

use serde_json::json;

use super::files::FILE_BYTES;
use super::place::Place;
use crate::builtin::BuiltinCall;
use crate::discovery::arguments::{object, offset_parameter, parameter};
use crate::discovery::page::page_of_file;
use crate::discovery::picture;
use crate::tool::ToolError;
use crate::wording::escaped_path;
use crate::workspace::ToolFiles;
use crate::{ToolAnnotations, ToolOutput, ToolSpec};

pub(super) fn spec(place: &Place) -> ToolSpec {
    let properties = json!({"path": parameter("string", place.path), "offset": offset_parameter()});
    let description = format!("Read a file in {}, or list a folder.", place.name);
    ToolSpec::new("read_file", description, object(properties, &["path"]))
        .annotated(ToolAnnotations::READ_ONLY)
}

pub(super) async fn run(call: &BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
    let files = ToolFiles(call.session.workspace());
    let (path, offset) = (call.arguments.text("path"), call.arguments.count("offset"));
    let content = match files.read(path, FILE_BYTES).await {
        Err(error) if error.kind() == ErrorKind::IsADirectory => {
            let paths = files.list(path).await?;
            paths.iter().map(|path| escaped_path(path)).collect::<Vec<_>>().join("\n").into_bytes()
        }
        read => read?,
    };
    if call.session.settings().shows_images
        && let Some(output) = picture::of_file(path, &content)
    {
        return Ok(output);
    }
    Ok(ToolOutput::new(page_of_file(path, &content, offset)?))
}
