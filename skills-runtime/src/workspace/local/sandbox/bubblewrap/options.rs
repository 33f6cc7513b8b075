//! bubblewrap's options, in the form that `--args` reads.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::workspace::local::sandbox::linux::open_real;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Permission {
    Read,
    Write,
}

#[derive(Default)]
pub(super) struct Options {
    /// The options and their values, each followed by a NUL.
    pub(super) words: Vec<u8>,
    /// The descriptors whose numbers are among the words. bubblewrap must inherit them.
    pub(super) descriptors: Vec<OwnedFd>,
}

impl Options {
    pub(super) fn add(&mut self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) {
        for word in words {
            self.words.extend(word.as_ref().as_bytes().iter().chain(&[0]));
        }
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
        let option = if permission == Permission::Write { "--bind-fd" } else { "--ro-bind-fd" };
        self.add([option.as_ref(), descriptor.as_raw_fd().to_string().as_ref(), place]);
        self.descriptors.push(descriptor);
        Ok(())
    }
}
