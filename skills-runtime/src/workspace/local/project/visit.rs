//! One program's time in a project, and putting the project right after it.

use std::io::{self, PipeReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::Value;

use super::Project;
use super::secrets::Cover;
use super::set_aside::{SetAside, symlink, unlock};
use super::survey::{Link, Survey};
use crate::wording::quoted;

/// How long to wait for a sandbox's processes once they have been killed.
const END_TIMEOUT: Duration = Duration::from_secs(10);

pub(in crate::workspace) struct Visit {
    pub(in super::super) project: Arc<Project>,
    pub(in super::super) before: Survey,
    /// Where bubblewrap tells which process is the first of its sandbox. Reading does not block.
    pub(in super::super) status: OnceLock<PipeReader>,
    changes: OnceLock<Changes>,
}

/// What a program has done to the project. The paths are from its root.
#[derive(Clone, Default)]
pub(in crate::workspace) struct Changes {
    pub(in crate::workspace) written: Vec<String>,
    pub(in crate::workspace) deleted: Vec<String>,
    /// A sentence on each protected name that it has made or replaced, and on each folder that may hide one.
    pub(in crate::workspace) undone: Vec<String>,
}

impl Visit {
    /// Surveys the project, whose lock the caller holds. This blocks.
    pub(in crate::workspace) fn begin(project: Arc<Project>) -> io::Result<Self> {
        let before = Survey::new(&project, |_| {});
        if before.closed.contains(&project.root) {
            return Err(io::Error::other("the project's folder cannot be read"));
        }
        Ok(Self { project, before, status: OnceLock::new(), changes: OnceLock::new() })
    }

    /// Call this once the program has exited or been killed. The first time, it blocks.
    pub(in crate::workspace) fn finish(&self) -> &Changes {
        self.changes.get_or_init(|| {
            self.wait_for_last_process();
            // The program may have locked a folder to keep what it put there from being found.
            let open = |folder: &Path| {
                if !self.before.closed.contains(folder) && fs::read_dir(folder.join(".")).is_err() {
                    unlock(folder);
                }
            };
            let mut after = Survey::new(&self.project, open);
            let mut undone = self.undo(&after);
            if !undone.is_empty() {
                after = Survey::new(&self.project, open);
            }
            // A path may be too long, or the server short of descriptors.
            for folder in after.closed.difference(&self.before.closed) {
                let name = quoted(&self.project.relative(folder));
                undone.push(format!(
                    "{name} could not be searched for protected names. Tell the user to check it."
                ));
            }
            let before = &self.before.files;
            let is_written = |path: &&String| before.get(*path) != after.files.get(*path);
            let is_deleted = |path: &&String| {
                !after.files.contains_key(*path) && !after.is_closed(&self.project.root.join(path))
            };
            Changes {
                written: sorted(after.files.keys().filter(is_written)),
                deleted: sorted(before.keys().filter(is_deleted)),
                undone,
            }
        })
    }

    /// Explains the first hidden file that a program's `errors` name, since its own complaint gives no cause.
    pub(in crate::workspace) fn note_on_secret(&self, errors: &str) -> Option<String> {
        let mut hidden = self.before.secrets.iter().filter(|(_, cover)| matches!(cover, Cover::Unreadable));
        let file = hidden
            .find_map(|(file, _)| Some(self.project.relative(file)).filter(|it| errors.contains(it)))?;
        Some(format!(
            "[{} may hold a secret, so it cannot be read here. Leave it out; with git, by `-- ':!FILE'`.]",
            quoted(&file)
        ))
    }

    /// Background processes outlive bubblewrap by a moment. The sandbox's first process ends only after all of them.
    fn wait_for_last_process(&self) {
        let mut status = Vec::new();
        let _ = self.status.get().map(|mut pipe| pipe.read_to_end(&mut status));
        let first = serde_json::Deserializer::from_slice(&status).into_iter::<Value>().next();
        let Some(id) = first.and_then(|message| message.ok()?["child-pid"].as_u64()) else { return };
        let is_running = || {
            let stat = fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
            stat.rsplit_once(") ").is_some_and(|(_, state)| !state.starts_with(['Z', 'X']))
        };
        let deadline = Instant::now() + END_TIMEOUT;
        while is_running() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// Moves out what is protected and new, and puts back the links that were replaced, which no mount can protect.
    fn undo(&self, after: &Survey) -> Vec<String> {
        let (before, mut set_aside, mut notes) = (&self.before, SetAside::new(&self.project), Vec::new());
        let mut moved: Vec<&PathBuf> = Vec::new();
        for (path, link) in &after.protected {
            let is_unchanged = match before.protected.get(path) {
                Some(earlier) => earlier == link,
                // Only the user can have made it there.
                None => path.parent().is_some_and(|folder| before.is_read_only(folder)),
            };
            // A folder sorts just before what it holds.
            if !is_unchanged && !moved.last().is_some_and(|folder| path.starts_with(folder)) {
                moved.push(path);
                notes.push(set_aside.take(path));
            }
        }
        for (path, link) in &before.protected {
            if link.as_ref().is_some_and(|link| self.restore(path, link)) {
                notes.push(format!(
                    "The link {} is protected, so it was put back.",
                    quoted(&self.project.relative(path))
                ));
            }
        }
        for note in &notes {
            tracing::warn!("in the project: {note}");
        }
        notes
    }

    /// Makes `link` again at `path` if nothing is there, and it would still lead to the same place.
    fn restore(&self, path: &Path, link: &Link) -> bool {
        let folder = path.parent().unwrap_or(&self.project.root);
        path.symlink_metadata().is_err()
            && fs::canonicalize(folder.join(&link.text)).ok() == link.target
            && symlink(&link.text, path).is_ok()
    }
}

fn sorted<'a>(paths: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut paths: Vec<String> = paths.cloned().collect();
    paths.sort();
    paths
}
