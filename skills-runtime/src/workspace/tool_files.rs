//! The files as the file tools see them.
//!
//! A relative path starts in the project if there is one, and otherwise in the workspace. Beside a project, the
//! workspace is reached by its absolute path, as it is by scripts.

use std::io;
use std::sync::Arc;

use skills_format::path;

use super::local::Project;
use super::{ISOLATED_ROOT, Workspace, about, inside, is_output, plain_path};
use crate::tool::callback::off_thread;
use crate::wording::quoted;

/// All methods but [`resolve`](Self::resolve) take a path that it has given.
#[derive(Clone, Copy)]
pub(crate) struct ToolFiles<'a>(pub(crate) &'a Workspace);

impl Workspace {
    pub(super) fn project(&self) -> Option<&Arc<Project>> {
        self.runner.as_ref()?.project.as_ref()
    }
}

impl ToolFiles<'_> {
    /// The path by which the model names `folder` of the workspace.
    pub(crate) fn path_of(self, folder: &str) -> String {
        path::join(if self.0.project().is_some() { ISOLATED_ROOT } else { "" }, folder)
    }

    /// The one spelling of the path that a model has `written`, with no `..` in it.
    pub(crate) fn resolve(self, written: &str) -> Result<String, String> {
        let plain = match self.0.project() {
            Some(project) if inside(ISOLATED_ROOT, written).is_none() => {
                let outside =
                    || format!("{} is outside the project; give a path from its folder", quoted(written));
                plain_path(project.root(), written).ok_or_else(outside)?
            }
            _ => self.path_of(&self.0.resolve(written)?),
        };
        Ok(if plain.is_empty() { ".".to_owned() } else { plain })
    }

    pub(crate) async fn read(self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        match self.project_of(path) {
            Some(project) => on_disk(project, path, move |project, path| project.read(path, limit)).await,
            None => self.0.read_up_to(path, limit).await,
        }
    }

    pub(crate) async fn list(self, folder: &str) -> io::Result<Vec<String>> {
        match self.project_of(folder) {
            Some(project) => on_disk(project, folder, Project::list).await,
            None => Ok(self.0.list(folder).await?.iter().map(|file| self.path_of(file)).collect()),
        }
    }

    /// Gives the file's path from the workspace's root, if it is one for the user in `outputs`.
    pub(crate) async fn write(self, path: &str, bytes: Vec<u8>) -> io::Result<Option<String>> {
        if let Some(project) = self.project_of(path) {
            return on_disk(project, path, |project, path| project.write(path, bytes)).await.map(|()| None);
        }
        self.0.write(path, bytes).await?;
        Ok(self.0.resolve(path).ok().filter(|plain| is_output(plain)))
    }

    fn project_of(self, path: &str) -> Option<Arc<Project>> {
        self.0.project().filter(|_| !path.starts_with('/')).cloned()
    }
}

async fn on_disk<T: Send + 'static>(
    project: Arc<Project>,
    path: &str,
    work: impl FnOnce(&Project, &str) -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    let plain = if path == "." { String::new() } else { path.to_owned() };
    off_thread(move || work(&project, &plain)).await.map_err(|error| about(path, &error))
}
