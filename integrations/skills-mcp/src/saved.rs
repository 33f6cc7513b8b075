//! Copies of a session's outputs that outlive the server, for a user who is on this machine.

use std::path::{Path, PathBuf};
use std::{fs, io};

use skills_runtime::{ToolOutput, Workspace};
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

/// How many files an answer names.
const NAMED_FILES: usize = 20;

/// The folder of one session's copies, which is made with the first of them.
#[derive(Default)]
pub(crate) struct Saved(Mutex<Option<PathBuf>>);

impl Saved {
    /// Copies the files that a call has made, and gives the lines to add to its answer, which say where they are.
    pub(crate) async fn save(&self, workspace: &Workspace, output: &ToolOutput) -> String {
        let (mut failures, mut copies) = (Vec::new(), Vec::new());
        for path in output.files() {
            match self.copy(workspace, path).await {
                Ok(copy) => copies.push(format!("Saved for the user as `{}`.", copy.display())),
                Err(error) => failures.push(format!("`{path}` could not be saved for the user: {error}")),
            }
        }
        let all = failures.iter().chain(&copies);
        let mut lines: Vec<_> =
            all.take(NAMED_FILES).map(|line| line.replace(char::is_control, " ")).collect();
        if let rest @ 1.. = output.files().len() - lines.len() {
            lines.push(format!("[{rest} more not shown.]"));
        }
        lines.iter().flat_map(|line| ["\n", line]).collect()
    }

    async fn copy(&self, workspace: &Workspace, path: &str) -> io::Result<PathBuf> {
        let mut slot = self.0.lock().await;
        let bytes = workspace.read(path).await?;
        let folder = match &*slot {
            Some(folder) => folder,
            None => slot.insert(spawn_blocking(private_folder).await??),
        };
        let copy = folder.join(path.strip_prefix("outputs/").unwrap_or(path));
        spawn_blocking(move || write(&copy, &bytes).map(|()| copy)).await?
    }
}

fn private_folder() -> io::Result<PathBuf> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    Ok(builder.prefix("skills-outputs-").tempdir()?.keep())
}

fn write(file: &Path, bytes: &[u8]) -> io::Result<()> {
    file.parent().map(fs::create_dir_all).transpose()?;
    fs::write(file, bytes)
}
