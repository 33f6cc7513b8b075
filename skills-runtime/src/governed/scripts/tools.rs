//! The workspace tools, as a model is told of them.

use std::time::Duration;

use serde_json::json;

use super::interpreter::CommandLine;
use super::{Workspace, files};
use crate::ToolSpec;
use crate::arguments::Arguments;
use crate::governed::session::Attempt;

/// For the system prompt. It has no absolute path, which would differ between sessions and spoil prompt caches.
pub(crate) const WORKSPACE_NOTE: &str = "You have a private workspace. The user's files are in its folder \
    `uploads`. Put files for the user in its folder `outputs`.";

#[derive(Debug, Clone, Copy)]
pub(crate) enum WorkspaceTool {
    Read,
    Write,
    Edit,
    Bash,
}

impl WorkspaceTool {
    pub(crate) const ALL: [Self; 4] = [Self::Read, Self::Write, Self::Edit, Self::Bash];

    pub(crate) fn spec(self) -> ToolSpec {
        let typed = |kind, description| json!({"type": kind, "description": description});
        let text = |description| typed("string", description);
        let path = text("The path from the workspace's root, such as uploads/data.csv or outputs/report.md.");
        let (name, description, properties, required): (_, _, _, &[&str]) = match self {
            Self::Read => (
                "read_file",
                "Read a file in the workspace, or list a folder.",
                json!({
                    "path": path,
                    "offset": typed("integer", "Where to go on, as the end of the previous page says."),
                }),
                &["path"],
            ),
            Self::Write => (
                "write_file",
                "Write a text file in the workspace, in the place of any that is there.",
                json!({"path": path, "content": text("The whole text.")}),
                &["path", "content"],
            ),
            Self::Edit => (
                "edit_file",
                "Replace a piece of text in a file in the workspace.",
                json!({
                    "path": path,
                    "old_string": text("The exact text to replace, with enough around it to be unique."),
                    "new_string": text("The text to put in its place."),
                    "replace_all": typed("boolean", "True to replace it everywhere in the file."),
                }),
                &["path", "old_string", "new_string"],
            ),
            Self::Bash => (
                "bash",
                "Run a command in a new shell at the workspace's root, where the folders uploads, outputs and \
                 skills are, and get its exit code and output. Background jobs end with it.",
                json!({"command": text("The command line.")}),
                &["command"],
            ),
        };
        ToolSpec::new(
            name,
            description,
            json!({"type": "object", "properties": properties, "required": required}),
        )
    }

    pub(crate) async fn call(
        self,
        workspace: &Workspace,
        arguments: Arguments<'_>,
        timeout: Duration,
    ) -> Attempt {
        match self {
            Self::Read => files::read(workspace, arguments).await,
            Self::Write => files::write(workspace, arguments).await,
            Self::Edit => files::edit(workspace, arguments).await,
            Self::Bash => {
                let command = CommandLine::new(&["bash"], &["-c", "--", arguments.text("command")?]);
                workspace.run("", timeout, |_, _| Ok(command)).await
            }
        }
    }
}
