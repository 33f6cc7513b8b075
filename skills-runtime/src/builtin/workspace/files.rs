//! What `read_file`, `write_file` and `edit_file` share.

use std::io::{self, ErrorKind};
use std::path::Path;

use async_trait::async_trait;
use serde_json::Value;
use skills_format::path::{BASE_DIR, CLAUDE_SKILL_DIR};

use super::base_dir::active_folder;
use super::{edit_file, prepare, read_file, write_file};
use crate::ToolOutput;
use crate::builtin::{BuiltinCall, BuiltinTool};
use crate::discovery::arguments::Arguments;
use crate::session::SessionRun;
use crate::tool::ToolError;
use crate::workspace::ToolFiles;

/// The largest file that these tools read. A model can still look into a larger one with `bash`.
pub(super) const FILE_BYTES: u64 = 16 << 20;

#[derive(Debug)]
pub(super) enum FileTool {
    Read,
    Write,
    Edit,
}

#[async_trait]
impl BuiltinTool for FileTool {
    /// Rewrites the argument `path` to its one spelling, with no `.`, `..` or `{baseDir}` in it.
    async fn normalize(&self, session: SessionRun<'_>, arguments: &mut Value) -> Result<(), String> {
        let files = ToolFiles(session.workspace());
        let mut written = Arguments(arguments).text("path").replace(CLAUDE_SKILL_DIR, BASE_DIR);
        if written.contains(BASE_DIR) {
            written = written
                .trim_start_matches("./")
                .replace(BASE_DIR, &files.path_of(&active_folder(session).await?));
        }
        // Where an absolute path leads is only known once the workspace exists.
        if Path::new(&written).has_root() {
            prepare::set_up(session.workspace().absolute("")).await?;
        }
        arguments["path"] = files.resolve(&written)?.into();
        Ok(())
    }

    async fn prepare(&self, call: &mut BuiltinCall<'_>) -> Result<(), String> {
        prepare::for_files(call).await
    }

    async fn run(&self, call: &BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
        match self {
            Self::Read => read_file::run(call).await,
            Self::Write => write_file::run(call).await,
            Self::Edit => edit_file::run(call).await,
        }
    }
}

/// Writes the file at `path`, and gives `text` as the answer.
pub(super) async fn write(
    files: ToolFiles<'_>,
    path: &str,
    content: String,
    text: String,
) -> Result<ToolOutput, ToolError> {
    let output = files.write(path, content.into()).await?;
    Ok(ToolOutput { files: Vec::from_iter(output), ..ToolOutput::new(text) })
}

/// A wrong path is the model's mistake. Anything else, such as a full disk, is the tool's failure.
impl From<io::Error> for ToolError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound
            | ErrorKind::InvalidInput
            | ErrorKind::InvalidFilename
            | ErrorKind::PermissionDenied
            | ErrorKind::IsADirectory
            | ErrorKind::NotADirectory
            | ErrorKind::FileTooLarge => Self::Malformed(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}
