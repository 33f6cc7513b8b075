//! The tool `read_file`.

use std::io::ErrorKind;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::files::{FILE_BYTES, normalize_path, path_parameter};
use super::{prepare, workspace_in, workspace_tool};
use crate::discovery::arguments::{object, offset_parameter};
use crate::discovery::page::page_of_file;
use crate::discovery::picture;
use crate::runtime::builtin::{BuiltinCall, BuiltinTool, Definition, SessionAccess};
use crate::runtime::{BuildError, Settings};
use crate::tool::ToolError;
use crate::wording::escaped_path;
use crate::{Context, ToolAnnotations, ToolOutput, ToolSpec};

#[derive(Debug)]
pub(super) struct ReadFile;

#[async_trait]
impl BuiltinTool for ReadFile {
    fn set_up(&self, settings: &mut Settings) -> Result<Option<Definition>, BuildError> {
        let properties = json!({"path": path_parameter(), "offset": offset_parameter()});
        let description = "Read a file in the workspace, or list a folder.";
        workspace_tool(
            ToolSpec::new("read_file", description, object(properties, &["path"]))
                .annotated(ToolAnnotations::READ_ONLY),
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
        let (path, offset) = (call.arguments.text("path"), call.arguments.count("offset"));
        let content = match workspace.read_up_to(path, FILE_BYTES).await {
            Err(error) if error.kind() == ErrorKind::IsADirectory => {
                let paths = workspace.list(path).await?;
                paths.iter().map(|path| escaped_path(path)).collect::<Vec<_>>().join("\n").into_bytes()
            }
            read => read?,
        };
        if call.session.shows_images()
            && let Some(output) = picture::of_file(path, &content)
        {
            return Ok(output);
        }
        Ok(ToolOutput::new(page_of_file(path, &content, offset)?))
    }
}
