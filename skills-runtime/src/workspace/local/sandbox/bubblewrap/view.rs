//! The part of the host's files that exists for an isolated program.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{self, Path, PathBuf};
use std::{fs, io};

use cap_std::fs::Dir;

use super::options::{Options, Permission};
use crate::BuildError;
use crate::workspace::grant::Access;
use crate::workspace::layout::{ISOLATED_ROOT, PRIVATE_HOME};
use crate::workspace::local::real;
use crate::workspace::local::sandbox::linux::{check_grant, refusal};
use crate::workspace::local::sandbox::system;
use crate::workspace::local::storage::folders::make_folder;

/// The parts of common programs that distributions keep outside `/usr` and `/etc`.
const PROGRAM_DATA: &[&str] = &[
    "/var/cache/fontconfig",
    "/var/lib/ca-certificates",
    "/var/lib/ghostscript",
    "/var/lib/libreoffice",
    "/var/lib/texmf",
    "/var/spool/libreoffice",
];

const TMP: &str = "/tmp";

/// What each call has its own of, so that no grant may cover it.
const OWN: [&str; 5] = [TMP, "/proc", "/dev", ISOLATED_ROOT, PRIVATE_HOME];

pub(super) struct View {
    /// The system's files, by their real paths.
    system: Vec<PathBuf>,
    /// By real path, so a folder comes before what it holds.
    granted: BTreeMap<PathBuf, Permission>,
    /// The links through which all those are named, such as `/bin`, with their targets.
    links: BTreeMap<PathBuf, PathBuf>,
}

impl View {
    /// `named` are the paths by which programs are looked up, whose links must exist in the view too.
    pub(super) fn new(access: &Access, named: &[PathBuf], workspaces: &Path) -> Result<Self, BuildError> {
        let mut system = system::paths(access.network);
        system.extend(PROGRAM_DATA.iter().map(PathBuf::from));
        let mut view = Self { system: Vec::new(), granted: BTreeMap::new(), links: BTreeMap::new() };
        for path in system.iter().filter_map(|path| fs::canonicalize(path).ok()).collect::<BTreeSet<_>>() {
            if view.permission(&path).is_none() {
                view.system.push(path);
            }
        }
        let mut granted = BTreeMap::new();
        for (paths, permission) in [(&access.read, Permission::Read), (&access.write, Permission::Write)] {
            for path in paths {
                granted.insert(real(path)?, permission);
            }
        }
        for (path, permission) in granted {
            if view.permission(&path) < Some(permission) {
                view.granted.insert(path, permission);
            }
        }
        view.system.iter().chain(view.granted.keys()).try_for_each(|path| check(path, workspaces))?;

        let given = access.read.iter().chain(&access.write).chain(named);
        for path in given.chain(&system).filter_map(|path| path::absolute(path).ok()) {
            if view.contains(&path) {
                view.add_links(&path);
            }
        }
        Ok(view)
    }

    pub(super) fn contains(&self, path: &Path) -> bool {
        fs::canonicalize(path).is_ok_and(|real| self.permission(&real).is_some())
    }

    /// Adds the view to `options`, which has mounted `/tmp` by now.
    pub(super) fn mount(&self, options: &mut Options) -> io::Result<()> {
        // Scripts can write `/tmp`, so the folders on the way to a grant in it are kept apart, and read-only.
        let on_the_way =
            self.entries_of_tmp().filter(|(_, is_on_the_way)| *is_on_the_way).map(|(entry, _)| entry);
        let on_the_way: BTreeSet<&Path> =
            on_the_way.filter(|&entry| !self.granted.contains_key(entry)).collect();
        options.add(on_the_way.iter().flat_map(|&folder| ["--tmpfs".as_ref(), folder]));
        options.add(self.system.iter().flat_map(|path| ["--ro-bind-try".as_ref(), &**path, path]));
        self.granted.iter().try_for_each(|(path, &permission)| options.bind_real(permission, path, path))?;
        options.add(self.links.iter().flat_map(|(link, target)| ["--symlink".as_ref(), &**target, link]));
        options.add(on_the_way.iter().flat_map(|&folder| ["--remount-ro".as_ref(), folder]));
        Ok(())
    }

    /// Clears the places in `tmp` where the view is mounted of any link that an earlier call has left there.
    pub(super) fn make_room(&self, tmp: &Dir) -> io::Result<()> {
        for (entry, is_on_the_way) in self.entries_of_tmp() {
            let name = entry.file_name().unwrap_or_default();
            if is_on_the_way {
                make_folder(tmp, &name.to_string_lossy())?;
            } else if tmp.symlink_metadata(name).is_ok_and(|found| found.is_symlink()) {
                tmp.remove_file(name)?;
            }
        }
        Ok(())
    }

    /// The entries of `/tmp` that the view needs. Each comes with `true` if it is only a folder on the way to a mount.
    fn entries_of_tmp(&self) -> impl Iterator<Item = (&Path, bool)> {
        self.granted.keys().chain(self.links.keys()).filter_map(|path| {
            let entry = path.ancestors().find(|above| above.parent() == Some(Path::new(TMP)))?;
            Some((entry, entry != path))
        })
    }

    fn permission(&self, real: &Path) -> Option<Permission> {
        let system = self.system.iter().map(|path| (path, &Permission::Read));
        let above = system.chain(&self.granted).filter(|(path, _)| real.starts_with(path));
        above.map(|(_, &permission)| permission).max()
    }

    /// Adds the links that following `path` goes through, unless they are in a mounted folder. `path` exists.
    fn add_links(&mut self, path: &Path) {
        for step in path.ancestors() {
            let Some((folder, name)) = step.parent().zip(step.file_name()) else { continue };
            if let (Ok(folder), Ok(target)) = (fs::canonicalize(folder), fs::read_link(step)) {
                self.add_links(&folder.join(&target));
                let link = folder.join(name);
                if self.permission(&link).is_none()
                    && !["/proc", "/dev"].iter().any(|own| link.starts_with(own))
                {
                    self.links.insert(link, target);
                }
            }
        }
    }
}

/// Refuses to mount a folder that would undo the isolation.
fn check(path: &Path, workspaces: &Path) -> Result<(), BuildError> {
    let covered = OWN.into_iter().find(|own| Path::new(own).starts_with(path));
    let entered = [ISOLATED_ROOT, PRIVATE_HOME].into_iter().find(|own| path.starts_with(own));
    match covered.or(entered) {
        Some(own) => Err(refusal(path, &format!("isolated scripts have a `{own}` of their own"))),
        None => check_grant(path, workspaces),
    }
}
