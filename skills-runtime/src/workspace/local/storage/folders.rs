//! Makes the folders that every call relies on, whatever an earlier call has done to them.

use std::io;
use std::path::Path;

use cap_std::fs::Dir;
use skills_format::path;
use uuid::Uuid;

use super::{GRANTED_FILES, Storage, UNTRUSTED, granted_path, private_folder};
use crate::workspace::invocation::{Caller, Invocation};
use crate::workspace::layout::{FOLDERS, HOME, SKILLS, TEMPORARY};
use crate::workspace::local::permissions::unlock;
use crate::workspace::shared_folders::{SHARED, from_skill};

const NODE_MODULES: &str = "node_modules";

impl Storage {
    /// Makes those of the workspace's own folders that are missing, and unlocks the others.
    pub(in super::super) fn make_folders(&self) -> io::Result<()> {
        let root = self.root()?;
        for folder in FOLDERS {
            // A link or a file in the place of these two may be the user's work, so it is left alone.
            if !SHARED.contains(&folder) || !root.symlink_metadata(folder).is_ok_and(|it| !it.is_dir()) {
                make_folder(&root, folder)?;
            }
        }
        let top = self.top()?;
        make_folder(&top, TEMPORARY)?;
        for skill in &self.layout.granted {
            make_folder(&root, &path::join(SKILLS, skill))?;
            make_folder(&top, &granted_path(skill, GRANTED_FILES))?;
        }
        Ok(())
    }

    /// Makes what only `caller` needs. On a full disk that fails, and a program that frees space must still run.
    pub(in super::super) fn make_folders_for(&self, caller: &Caller) {
        if let Some(private) = private_folder(caller) {
            let marker = (caller.granted().is_some() && !caller.is_trusted()).then_some(UNTRUSTED);
            for part in marker.into_iter().chain([HOME, TEMPORARY]) {
                let _ = self.top().and_then(|top| make_folder(&top, &path::join(&private, part)));
            }
        }
        self.link_shared_folders(caller);
    }

    /// Frees `folder` for a trusted skill, if an untrusted one has run there. What that made may be code which the
    /// trusted one would import, but may also be the user's work, so it is moved and not deleted.
    pub(in super::super) fn move_untrusted_aside(&self, folder: &str) -> io::Result<()> {
        let (top, root, skill) = (self.top()?, self.root()?, path::file_name(folder));
        // Only the server makes these two folders, so they tell even after a restart that such a skill has run.
        let (private, marker) = (path::join(UNTRUSTED, skill), granted_path(skill, UNTRUSTED));
        if top.try_exists(&private)? {
            if root.try_exists(folder)? {
                move_aside(&root, folder)?;
            }
            move_aside(&top, &private)?;
        }
        if top.try_exists(&marker)? {
            let files = granted_path(skill, GRANTED_FILES);
            if top.try_exists(&files)? {
                top.rename(files, &root, beside(folder))?;
            }
            move_aside(&top, path::parent(&marker))?;
            self.make_folders()?;
        }
        Ok(())
    }

    /// Gives the folder of the calling skill its links to `uploads` and `outputs`, if it can.
    pub(in super::super) fn link_shared_folders(&self, caller: &Caller) {
        let Caller::Skill { folder, links, .. } = caller else { return };
        let Ok(own) = self.skill_dir(folder) else { return };
        for name in links.iter().filter(|name| !is_link(&own, name)) {
            // After `rm -rf outputs; mkdir outputs` there is a folder in the link's place.
            let _ = self.move_to_shared(&own, name);
            #[cfg(unix)]
            let _ = own.symlink_contents(from_skill(name), name);
        }
    }

    /// Links to a program's npm packages from its skill's folder, and for the model's own files from the root. An ES
    /// module looks only in the folders above it.
    pub(in super::super) fn link_node_modules(&self, invocation: &Invocation) {
        let Some(modules) = &invocation.packages.node_modules else { return };
        let own = invocation.packages_for.as_ref().map(|folder| self.skill_dir(folder));
        let root = matches!(invocation.caller, Caller::Model).then(|| self.root());
        for dir in own.into_iter().chain(root).flatten() {
            if dir.read_link_contents(NODE_MODULES).is_ok_and(|target| target != *modules) {
                let _ = dir.remove_file(NODE_MODULES);
            }
            #[cfg(unix)]
            let _ = dir.symlink_contents(modules, NODE_MODULES);
        }
    }

    /// Moves what is in the folder `name` of `own` to the workspace's folder of that name, and removes it.
    fn move_to_shared(&self, own: &Dir, name: &str) -> io::Result<()> {
        if !own.symlink_metadata(name)?.is_dir() {
            return Ok(());
        }
        let (stray, shared) = (own.open_dir(name)?, self.root()?.open_dir(name)?);
        for entry in stray.entries()? {
            let entry = entry?.file_name();
            // A folder that cannot take another's place stays where it is, and the answer names its files.
            let _ = stray.rename(&entry, &shared, &entry);
        }
        own.remove_dir(name)
    }
}

/// Takes the links to `uploads`, `outputs` and packages out of a skill's folder.
pub(super) fn remove_links(own: &Dir) {
    if own.read_link_contents(NODE_MODULES).is_ok() {
        let _ = own.remove_file(NODE_MODULES);
    }
    for name in SHARED.into_iter().filter(|name| is_link(own, name)) {
        let _ = own.remove_file(name);
    }
}

fn is_link(own: &Dir, shared: &str) -> bool {
    own.read_link_contents(shared).is_ok_and(|target| target == Path::new(&from_skill(shared)))
}

/// Ensures that `path` is a real folder which its owner can use. A link or a file that is there is moved aside.
pub(in super::super) fn make_folder(dir: &Dir, path: &str) -> io::Result<()> {
    match dir.symlink_metadata(path) {
        Ok(found) if found.is_dir() => return unlock(dir, path),
        Ok(_) => move_aside(dir, path)?,
        Err(_) => {}
    }
    dir.create_dir_all(path)
}

fn move_aside(dir: &Dir, path: &str) -> io::Result<()> {
    dir.rename(path, dir, beside(path))
}

/// An unused path in the same folder as `path`.
fn beside(path: &str) -> String {
    format!("{path}.{}", Uuid::new_v4().simple())
}
