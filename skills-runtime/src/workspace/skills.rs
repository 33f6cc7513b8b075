//! Keeps the skills in a workspace whole and current, without changing one under a program that is using it.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use skills_format::path::{self, SKILL_FILE};
use tokio::sync::{OwnedRwLockReadGuard, RwLock};

use super::interpreter::runnable;
use super::layout::SKILLS;
use super::{Opened, Runner, WorkspaceBackend, about};
use crate::{Resource, Skill};

/// The skills that have been written to a workspace.
#[derive(Default)]
pub(super) struct WrittenSkills(Vec<Written>);

/// One version of a skill, in one folder.
struct Written {
    skill: Skill,
    folder: String,
    /// Emptied only once the files are written, so a call that is dropped midway leaves the work to the next.
    unwritten: Vec<Resource>,
    /// Each call that uses the folder holds this for reading.
    users: Arc<RwLock<()>>,
}

/// The use of a skill's folder. Its files are not replaced or removed while this lives.
pub(super) struct Lease {
    pub(super) folder: String,
    _guards: Vec<OwnedRwLockReadGuard<()>>,
}

/// Where a skill is written out. `None` if its name cannot be a folder's, which takes allowing `name-format`.
pub(crate) fn folder_of(skill: &Skill) -> Option<String> {
    path::is_plain_name(skill.name()).then(|| path::join(SKILLS, skill.name()))
}

impl WrittenSkills {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Removes each skill that `is_current` rejects and no call is using.
    pub(super) async fn remove_outdated(
        &mut self,
        backend: &dyn WorkspaceBackend,
        is_current: impl Fn(&Skill) -> bool,
    ) -> io::Result<()> {
        while let Some(index) =
            self.0.iter().position(|old| !is_current(&old.skill) && old.users.try_write().is_ok())
        {
            self.remove(backend, index).await?;
        }
        Ok(())
    }

    /// Marks the files that programs have deleted, so that they are written again when their skill is next used.
    pub(super) async fn note_deleted_files(&mut self, backend: &dyn WorkspaceBackend) {
        let paths = self.0.iter().flat_map(|old| paths(&old.skill).map(|file| path::join(&old.folder, file)));
        let deleted = backend.missing(paths.collect()).await.unwrap_or_default();
        for old in self.0.iter_mut().filter(|_| !deleted.is_empty()) {
            let is_unwritten = |file: &Resource| {
                deleted.contains(&path::join(&old.folder, file.path()))
                    || old.unwritten.iter().any(|other| other.path() == file.path())
            };
            old.unwritten = files(&old.skill).filter(is_unwritten).collect();
        }
    }

    /// Writes out whatever is missing of `skill`, whose usual folder is `usual`.
    pub(super) async fn lease(
        &mut self,
        opened: &Opened,
        runner: &Runner,
        skill: &Skill,
        usual: String,
    ) -> io::Result<Lease> {
        let backend = &*opened.backend;
        let folder = if runner.is_granted(skill) {
            // Only the usual folder is protected, so this waits for the calls that use an older version.
            if let Some(index) = self.position(&usual).filter(|&index| self.0[index].skill != *skill) {
                drop(self.0[index].users.write().await);
                self.remove(backend, index).await?;
            }
            usual.clone()
        } else {
            self.free_folder(runner, skill, &usual)
        };
        if let Some(local) = &opened.local
            && skill.is_trusted()
            && self.position(&folder).is_none()
        {
            local.move_untrusted_aside(&folder).await.map_err(|error| about(&folder, &error))?;
        }
        let index = self.position(&folder).unwrap_or_else(|| {
            let (skill, unwritten) = (skill.clone(), files(skill).collect());
            self.0.push(Written { skill, folder: folder.clone(), unwritten, users: Arc::default() });
            self.0.len() - 1
        });
        self.0[index].complete(backend).await.map_err(|error| about(&folder, &error))?;
        // A command or a sibling reaches the skill by its usual path, so whatever is there must not change either.
        let mut guards = Vec::new();
        for written in self.0.iter().filter(|written| written.folder == folder || written.folder == usual) {
            guards.push(Arc::clone(&written.users).read_owned().await);
        }
        Ok(Lease { folder, _guards: guards })
    }

    /// The usual folder or, while another version is in use there, one such as `skills/pdf@2`.
    fn free_folder(&self, runner: &Runner, skill: &Skill, usual: &str) -> String {
        let is_free = |folder: &str| {
            !runner.has_grant_for(path::file_name(folder))
                && self.position(folder).is_none_or(|index| self.0[index].skill == *skill)
        };
        let (mut folder, mut number) = (usual.to_owned(), 1);
        while !is_free(&folder) {
            number += 1;
            folder = format!("{usual}@{number}");
        }
        folder
    }

    fn position(&self, folder: &str) -> Option<usize> {
        self.0.iter().position(|written| written.folder == folder)
    }

    /// Removes the skill's own files. Those that scripts have put beside them may be the user's work, so they stay.
    async fn remove(&mut self, backend: &dyn WorkspaceBackend, index: usize) -> io::Result<()> {
        let old = &mut self.0[index];
        old.unwritten = files(&old.skill).collect();
        let paths = removal_order(&old.folder, paths(&old.skill));
        backend.remove(&paths).await.map_err(|error| about(&old.folder, &error))?;
        self.0.swap_remove(index);
        Ok(())
    }
}

impl Written {
    async fn complete(&mut self, backend: &dyn WorkspaceBackend) -> io::Result<()> {
        if self.unwritten.is_empty() {
            return Ok(());
        }
        let files = self.unwritten.iter().map(|file| runnable(file, &self.folder));
        let written = backend.write_skill(&self.folder, files.collect()).await;
        if written.is_ok() {
            self.unwritten = Vec::new();
        } else {
            // Half a skill is of no use, and may have taken the last space on the disk.
            let paths = removal_order(&self.folder, self.unwritten.iter().map(Resource::path));
            let _ = backend.remove(&paths).await;
        }
        written
    }
}

/// The paths of `files` in a skill's `folder`, and of the folders up to that one, each before the one that holds it.
pub(super) fn removal_order<'a>(folder: &str, files: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut paths = BTreeSet::from([""]);
    for file in files {
        paths.insert(file);
        paths.extend(file.match_indices('/').map(|(end, _)| &file[..end]));
    }
    paths.into_iter().rev().map(|below| path::join(folder, below)).collect()
}

fn files(skill: &Skill) -> impl Iterator<Item = Resource> {
    skill.resources().cloned().chain([Resource::new(SKILL_FILE, skill.source())])
}

fn paths(skill: &Skill) -> impl Iterator<Item = &str> {
    skill.resources().map(Resource::path).chain([SKILL_FILE])
}
