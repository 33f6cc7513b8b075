//! The sandbox of `Scripts::landlock()`. Landlock guards files and signals, and seccomp what Landlock lets through.
//!
//! With no namespaces to rely on, a [`keeper`] ends the program's processes and a [`supervisor`] changes files' modes
//! and times for it.

mod keeper;
mod supervisor;

use std::fs::File;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{fs, io, panic, thread};

use landlock::{
    ABI, Access as _, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
};
use rustix::process::getpid;
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};
use seccompiler::sock_filter;

use self::supervisor::Supervisor;
use super::hint::{DENIED, Failure, NO_NETWORK};
use super::linux::{check_grant, confine, open_real, writable_folders};
use super::{Launch, Sandbox, syscalls, system};
use crate::BuildError;
use crate::workspace::grant::Access;
use crate::workspace::layout::{HOME, TEMPORARY};
use crate::workspace::local::process::Ending;
use crate::workspace::local::storage::{Storage, private_folder};
use crate::workspace::local::{real, unavailable};

/// Linux 6.2, the first to guard truncation.
const REQUIRED: ABI = ABI::V3;

const READABLE_DEVICES: [&str; 3] = ["/dev/random", "/dev/urandom", "/dev/zero"];

/// Signs that a program wanted something that Landlock cannot give it a private copy of.
const NEEDS_ISOLATION: &[&str] = &["/proc", "/dev/shm", "SemLock", "LibreOffice", "soffice", "chrom"];

pub(super) struct Landlock {
    /// The system's files and the grants, by their real paths. Not `/proc`, which shows other processes.
    read: Vec<PathBuf>,
    write: Vec<PathBuf>,
    has_network: bool,
    filter: Arc<[sock_filter]>,
}

impl Landlock {
    pub(super) fn new(access: &Access, workspaces: &Path) -> Result<Self, BuildError> {
        let all_real = |paths: &[PathBuf]| paths.iter().map(|path| real(path)).collect::<Result<Vec<_>, _>>();
        let (mut read, write) = (all_real(&access.read)?, all_real(&access.write)?);
        read.iter().chain(&write).try_for_each(|path| check_grant(path, workspaces))?;
        let mut system = system::paths(access.network);
        system.extend(system::OPTIONAL_SETTINGS.iter().chain(&READABLE_DEVICES).map(PathBuf::from));
        read.extend(system.iter().filter_map(|path| fs::canonicalize(path).ok()));
        // Each rule costs every call some time, so one for a path inside another is dropped.
        read.sort();
        read.dedup_by(|inner, outer| inner.starts_with(outer));
        let filter = syscalls::for_landlock(access.network).map_err(unavailable)?;
        Ok(Self { read, write, has_network: access.network, filter })
    }

    fn ruleset(
        &self,
        workspace: Option<&Path>,
        writable: &[PathBuf],
    ) -> Result<RulesetCreated, RulesetError> {
        // A device file in the workspace would be a way to the whole disk.
        let write = AccessFs::from_all(REQUIRED) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
        let readable = self.read.iter().map(PathBuf::as_path).chain(workspace);
        let readable = readable.filter_map(|path| rule(path, AccessFs::from_read(REQUIRED)));
        let writable = writable.iter().map(PathBuf::as_path).chain([Path::new("/dev/null")]);
        Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_all(REQUIRED))?
            // From Linux 6.10 and 6.12.
            .set_compatibility(CompatLevel::BestEffort)
            .handle_access(AccessFs::IoctlDev)?
            .scope(Scope::Signal | Scope::AbstractUnixSocket)?
            .set_compatibility(CompatLevel::HardRequirement)
            .create()?
            .add_rules(readable.chain(writable.filter_map(|path| rule(path, write))).map(Ok))
    }
}

impl Sandbox for Landlock {
    fn probe(&self) -> Result<(), String> {
        let ruleset = self
            .ruleset(None, &[])
            .map_err(|error| format!("it takes Linux 6.2 or later with Landlock turned on ({error})"))?;
        // A container may let a ruleset be made but not applied. Restrictions hold for one thread, so try on one.
        let tried = thread::scope(|scope| {
            let trial = thread::Builder::new().spawn_scoped(scope, || enter(ruleset, &self.filter))?;
            trial.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
        });
        tried.map(drop).map_err(|error| format!("this system does not let it be applied ({error})"))
    }

    fn can_read(&self, path: &Path) -> bool {
        let mut readable = self.read.iter().chain(&self.write);
        fs::canonicalize(path).is_ok_and(|real| readable.any(|folder| real.starts_with(folder)))
    }

    fn hint(&self, output: &[String; 2]) -> Option<String> {
        let failure = Failure::new(output);
        let is_denied = failure.mentions(DENIED);
        let is_socket_denied = is_denied && failure.mentions(&["socket", "connect", "urlopen"]);
        let setting = if !self.has_network && (is_socket_denied || failure.mentions(NO_NETWORK)) {
            "`allow_network()`"
        } else if failure.mentions(NEEDS_ISOLATION) {
            "`Scripts::isolated()`, which has a `/tmp`, a `/proc` and a `/dev/shm`"
        } else if let Some(hint) = failure.access_hint(DENIED, |path| path.exists() && !self.can_read(path)) {
            return Some(hint);
        } else if is_denied {
            "`allow_read(..)` or `allow_write(..)`, or `Scripts::isolated()` for a `/tmp`"
        } else {
            return failure.package_hint();
        };
        Some(setting.to_owned())
    }

    fn command(&self, launch: &Launch<'_>, storage: &Storage) -> io::Result<Command> {
        let (mut command, root) = (launch.command(), Path::new(storage.host_root()));
        let (caller, mut writable) = (&launch.invocation.caller, self.write.clone());
        match writable_folders(caller) {
            Some(folders) => writable.extend(folders.map(|folder| root.join(folder))),
            None => writable.push(root.to_owned()),
        }
        // Git stops at settings that exist and cannot be read.
        let mut defaults = vec![("GIT_CONFIG_NOSYSTEM", PathBuf::from("1"))];
        if let Some(private) = private_folder(caller) {
            for (key, part) in [("HOME", HOME), ("TMPDIR", TEMPORARY)] {
                let folder = storage.top_path().join(&private).join(part);
                writable.push(folder.clone());
                defaults.push((key, folder));
            }
        }
        command.envs(defaults).envs(launch.env.iter().cloned());

        let mut ruleset = Some(self.ruleset(Some(root), &writable).map_err(io::Error::other)?);
        let (supervisor, filter, server) = (Supervisor::start(writable)?, Arc::clone(&self.filter), getpid());
        confine(&mut command, Vec::new(), launch.may_write, move || {
            keeper::split_off(server)?;
            supervisor.hand_over(&enter(ruleset.take().ok_or(io::ErrorKind::Other)?, &filter)?)
        });
        Ok(command)
    }

    fn ending(&self) -> Ending {
        Ending::AskLeader
    }
}

/// `None` if the path is gone, or has become a link.
fn rule(real: &Path, access: BitFlags<AccessFs>) -> Option<PathBeneath<File>> {
    let file = File::from(open_real(real).ok()?);
    let access = if file.metadata().ok()?.is_dir() { access } else { access & AccessFs::from_file(REQUIRED) };
    Some(PathBeneath::new(file, access))
}

/// Confines the calling thread, and gives the descriptor for its supervisor.
///
/// Its errors are plain codes, since it must not allocate.
fn enter(ruleset: RulesetCreated, filter: &[sock_filter]) -> io::Result<OwnedFd> {
    ruleset.restrict_self().map_err(|_| io::Error::last_os_error())?;
    // Root could otherwise load a kernel module. With `no_new_privs`, just set, `exec` does not give these back.
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    syscalls::apply_supervised(filter)
}
