//! Reads and writes a project's files for the file tools, under the same rules as scripts.
//!
//! Each method blocks, and takes a plain path from the project's root. The caller holds the project's lock.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use cap_std::ambient_authority;
use cap_std::fs::Dir;

use super::survey::Survey;
use super::{Project, names};
use crate::Resource;
use crate::workspace::local::folder::Folder;

impl Project {
    pub(in crate::workspace) fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let (real, _) = self.locate(path)?;
        Folder::new(self.dir()?, String::new()).read(&self.relative(&real), limit)
    }

    /// The entries of a folder, and not all that is below it: a project can be large. A folder's ends in `/`.
    pub(in crate::workspace) fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let mut paths = Vec::new();
        for entry in self.locate(folder)?.0.read_dir()? {
            let entry = entry?;
            let end = if entry.file_type()?.is_dir() { "/" } else { "" };
            paths.push(skills_format::path::join(folder, &entry.file_name().to_string_lossy()) + end);
        }
        paths.sort();
        Ok(paths)
    }

    pub(in crate::workspace) fn write(&self, path: &str, bytes: Vec<u8>) -> io::Result<()> {
        let (real, survey) = self.locate(path)?;
        let is_protected = |whole: &PathBuf| {
            let mut steps = whole.ancestors().take_while(|&step| step != self.root);
            steps.any(|step| names::is_protected(step) || self.fixed.iter().any(|fixed| fixed == step))
        };
        if survey.is_read_only(&real) || is_protected(&real) || is_protected(&self.root.join(path)) {
            return Err(refusal("it is protected, so only the user can change it"));
        }
        let mut file = Resource::new(self.relative(&real), bytes);
        // The user's file keeps its mode, even if it starts with `#!`.
        file.is_executable &= !real.exists();
        Folder::new(self.dir()?, String::new()).write(&file)
    }

    /// The real path of `path`, unless that is outside the project or hidden.
    fn locate(&self, path: &str) -> io::Result<(PathBuf, Survey)> {
        let real = self.real(&self.root.join(path)).ok_or_else(|| refusal("it leads out of the project"))?;
        let survey = Survey::without_files(self);
        if survey.is_hidden(&real) {
            return Err(refusal("it may hold a secret, so it is closed to you"));
        }
        Ok((real, survey))
    }

    fn dir(&self) -> io::Result<Dir> {
        Dir::open_ambient_dir(&self.root, ambient_authority())
    }
}

fn refusal(reason: &str) -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, reason)
}
