//! Copies of a session's outputs that outlive the server, for a user who is on this machine.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use std::{fs, io};

use skills_runtime::{ToolOutput, Workspace};
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

/// How many files an answer names.
const NAMED_FILES: usize = 20;

/// One session's copies.
#[derive(Default)]
pub(crate) struct Saved(Arc<Mutex<Copies>>);

#[derive(Default)]
struct Copies {
    /// It is made with the first copy.
    folder: Option<PathBuf>,
    /// The size and the time of each copy when it was written.
    written: HashMap<PathBuf, (u64, SystemTime)>,
}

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
        let mut copies = Arc::clone(&self.0).lock_owned().await;
        let bytes = workspace.read(path).await?;
        let name = path.strip_prefix("outputs/").unwrap_or(path).to_owned();
        spawn_blocking(move || copies.write(&name, &bytes)).await?
    }
}

impl Copies {
    /// Replaces any earlier copy of this `name`. If the user has changed that, it stays, and a new folder is used.
    fn write(&mut self, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
        let is_edited = |copy: PathBuf| stamp(&copy).is_ok_and(|now| self.written.get(&copy) != Some(&now));
        let folder = match self.folder.take().filter(|folder| !is_edited(folder.join(name))) {
            Some(folder) => folder,
            None => private_folder()?,
        };
        let copy = self.folder.insert(folder).join(name);
        copy.parent().map(fs::create_dir_all).transpose()?;
        fs::write(&copy, bytes)?;
        self.written.insert(copy.clone(), stamp(&copy)?);
        Ok(copy)
    }
}

fn stamp(file: &Path) -> io::Result<(u64, SystemTime)> {
    file.metadata().and_then(|file| Ok((file.len(), file.modified()?)))
}

fn private_folder() -> io::Result<PathBuf> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    Ok(builder.prefix("skills-outputs-").tempdir()?.keep())
}
