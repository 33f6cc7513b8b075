//! Mounts a project so that what is protected can be neither changed, nor moved, nor, if it is secret, read.
//!
//! Paths are enough here, where other mounts take descriptors: no script runs in the project meanwhile.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use super::options::{Options, Permission};
use crate::workspace::local::Visit;
use crate::workspace::local::project::Cover;

/// Adds to `options`, in which the view has already mounted the whole project.
pub(super) fn mount(options: &mut Options, visit: &Visit) -> io::Result<()> {
    let (root, survey) = (&visit.project.root, &visit.before);
    let is_in_read_only = |path: &Path| path.parent().is_some_and(|folder| survey.is_read_only(folder));

    // A script must not rename a folder above something guarded, or the next survey would look in the wrong place.
    // The kernel refuses to rename a mount point, even one that another mount covers. So each such folder gets a
    // mount, and the project is mounted over them all. It stays one mount, in which files can move between folders.
    let guarded = survey
        .read_only
        .iter()
        .chain(survey.secrets.keys())
        .chain(&survey.closed)
        .chain(survey.protected.keys());
    let above = guarded.flat_map(|path| path.ancestors().skip(1).take_while(|folder| folder != root));
    let pinned: BTreeSet<&Path> =
        above.filter(|folder| !survey.is_read_only(folder) && folder.is_dir()).collect();
    options.add(pinned.iter().rev().flat_map(|&folder| ["--tmpfs".as_ref(), folder]));
    options.bind_real(Permission::Write, root, root)?;

    for path in survey.read_only.iter().filter(|path| !is_in_read_only(path)) {
        options.add(["--ro-bind-try".as_ref(), &**path, path]);
    }
    for (file, cover) in &survey.secrets {
        match cover {
            // No device can be opened on such a mount, so reading gives an error and not an empty file.
            Cover::Unreadable => options.add(["--ro-bind".as_ref(), "/dev/null".as_ref(), &**file]),
            Cover::Text(text) => options.bind_text(text, file)?,
        }
    }
    for folder in &survey.closed {
        options.add(["--tmpfs".as_ref(), &**folder, "--remount-ro".as_ref(), folder]);
    }

    let (reader, writer) = io::pipe()?;
    rustix::io::ioctl_fionbio(&reader, true)?;
    options.pass("--json-status-fd", writer.into());
    visit.status.get_or_init(|| reader);
    Ok(())
}
