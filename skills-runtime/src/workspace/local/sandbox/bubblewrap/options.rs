//! bubblewrap's options, in the form that `--args` reads.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::{MemfdFlags, memfd_create};

use crate::workspace::local::sandbox::linux::open_real;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Permission {
    Read,
    Write,
}

#[derive(Default)]
pub(in crate::workspace) struct Options {
    /// The options and their values, each followed by a NUL.
    pub(super) words: Vec<u8>,
    /// The descriptors whose numbers are among the words. bubblewrap must inherit them.
    pub(super) descriptors: Vec<OwnedFd>,
}

impl Options {
    pub(in crate::workspace) fn add(&mut self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) {
        for word in words {
            self.words.extend(word.as_ref().as_bytes().iter().chain(&[0]));
        }
    }

    /// Adds `option` with the number of `descriptor`.
    pub(in crate::workspace) fn pass(&mut self, option: &str, descriptor: OwnedFd) {
        self.add([option, &descriptor.as_raw_fd().to_string()]);
        self.descriptors.push(descriptor);
    }

    /// Makes a read-only file at `place` that holds `text`.
    pub(in crate::workspace) fn bind_text(&mut self, text: &str, place: impl AsRef<OsStr>) -> io::Result<()> {
        self.pass("--ro-bind-data", in_memory(text.as_bytes())?.into());
        self.add([place]);
        Ok(())
    }

    /// Mounts `source`, which no script can replace, at `place`.
    pub(super) fn bind(&mut self, permission: Permission, source: &Path, place: &str) {
        let option = if permission == Permission::Write { "--bind" } else { "--ro-bind" };
        self.add([option.as_ref(), source, place.as_ref()]);
    }

    /// Mounts `source` at `place`, and fails if a link has been put anywhere in its path.
    pub(super) fn bind_real(
        &mut self,
        permission: Permission,
        source: &Path,
        place: impl AsRef<Path>,
    ) -> io::Result<()> {
        let place = place.as_ref();
        let descriptor = open_real(source)
            .map_err(|error| io::Error::other(format!("`{}` cannot be mounted: {error}", place.display())))?;
        self.pass(if permission == Permission::Write { "--bind-fd" } else { "--ro-bind-fd" }, descriptor);
        self.add([place]);
        Ok(())
    }
}

/// A file with no name, from which `bytes` can be read.
pub(super) fn in_memory(bytes: &[u8]) -> io::Result<File> {
    let mut file = File::from(memfd_create("bwrap", MemfdFlags::CLOEXEC)?);
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}
