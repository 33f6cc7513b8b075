//! The sandbox of `Scripts::isolated()`: each call gets its own namespaces, from the system's `bwrap`.
//!
//! bubblewrap follows links, both to what it mounts and to where. So what it mounts either lies where no script can
//! write, or is passed as a descriptor that was opened without following a link. And each place where it mounts a
//! grant is below read-only folders, or below ones that are mount points in every call and so cannot be renamed.

mod devices;
mod diagnosis;
mod options;
mod project;
mod view;

use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::{env, io};

use landlock::{Ruleset, RulesetAttr, Scope};
use seccompiler::sock_filter;
use skills_format::path;

pub(in crate::workspace) use self::options::Options;
use self::options::{Permission, in_memory};
use self::view::View;
use super::hint::{Failure, NO_NETWORK, NOT_FOUND};
use super::linux::{confine, writable_folders};
use super::{Launch, Sandbox, syscalls};
use crate::workspace::invocation::Caller;
use crate::workspace::layout::{HOME, ISOLATED_ROOT, PRIVATE_HOME, SKILLS, TEMPORARY};
use crate::workspace::local::environment::{DEFAULT_PATH, search_folders};
use crate::workspace::local::process::Ending;
use crate::workspace::local::storage::{GRANTED_FILES, Storage, granted_path, private_folder};
use crate::workspace::local::unavailable;
use crate::{BuildError, Grant, Invocation};

/// `/proc` is read-only because root can change the modes of its files for the whole machine.
const CONFINEMENT: &str = "--unshare-all --unshare-user --disable-userns --die-with-parent --new-session \
    --cap-drop ALL --proc /proc --remount-ro /proc --dev /dev --tmpfs /var/tmp";

pub(super) struct Bubblewrap {
    program: PathBuf,
    view: View,
    interpreters: Vec<PathBuf>,
    has_network: bool,
    filter: Arc<[sock_filter]>,
}

impl Bubblewrap {
    pub(super) fn new(grant: &Grant, workspaces: &Path) -> Result<Self, BuildError> {
        let interpreters: Vec<PathBuf> = grant.interpreters.values().cloned().collect();
        let view =
            View::new(&grant.access, &[search_folders(grant), interpreters.clone()].concat(), workspaces)?;
        // A relative folder on `PATH` could come to mean one that scripts can write.
        let search_path = env::var_os("PATH").unwrap_or_else(|| DEFAULT_PATH.into());
        let mut found = which::which_in_global("bwrap", Some(search_path)).into_iter().flatten();
        let program =
            found.find(|program| program.is_absolute()).ok_or_else(|| unavailable(diagnosis::MISSING))?;
        let filter = syscalls::for_bubblewrap().map_err(unavailable)?;
        Ok(Self { program, view, interpreters, has_network: grant.access.network, filter })
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        options.add(CONFINEMENT.split_whitespace().chain(self.has_network.then_some("--share-net")));
        options
    }

    /// The options go through a file in memory, where `ps` does not show the secrets among them. bubblewrap's own
    /// environment is empty, since a variable such as `LD_PRELOAD` would act on it outside the sandbox.
    fn command_with(&self, mut options: Options, may_write: bool) -> io::Result<Command> {
        options.add(["--remount-ro", "/"]);
        let Options { words, mut descriptors } = options;
        let file = in_memory(&words)?;
        let mut command = Command::new(&self.program);
        command.env_clear().current_dir("/").args(["--args", &file.as_raw_fd().to_string(), "--"]);
        descriptors.push(file.into());

        // The host's network comes with its abstract Unix sockets. From Linux 6.12, Landlock can close those.
        let scope = || Ruleset::default().scope(Scope::AbstractUnixSocket)?.create();
        let mut scope = self.has_network.then(scope).transpose().map_err(io::Error::other)?;
        let filter = Arc::clone(&self.filter);
        confine(&mut command, descriptors, may_write, move || {
            devices::protect();
            if let Some(scope) = scope.take() {
                scope.restrict_self().map_err(|_| io::Error::last_os_error())?;
            }
            syscalls::apply(&filter)
        });
        Ok(command)
    }
}

impl Sandbox for Bubblewrap {
    fn probe(&self) -> Result<(), String> {
        let attempt = || {
            let mut options = self.options();
            self.view.mount(&mut options)?;
            options.bind_real(Permission::Read, Path::new("/usr"), ISOLATED_ROOT)?;
            self.command_with(options, true)?.args(["/bin/sh", "-c", ":"]).stdin(Stdio::null()).output()
        };
        match attempt() {
            Ok(output) if output.status.success() => Ok(()),
            Ok(output) => Err(diagnosis::explain(String::from_utf8_lossy(&output.stderr).trim())),
            Err(error) => Err(format!("`{}` cannot be started: {error}", self.program.display())),
        }
    }

    fn command(&self, launch: &Launch<'_>, storage: &Storage) -> io::Result<Command> {
        let Invocation { args, folder, caller, proxy, visit, .. } = launch.invocation;
        let (mut options, top) = (self.options(), storage.top_path());
        let private = private_folder(caller);
        let temporary = path::join(private.as_deref().unwrap_or(""), TEMPORARY);
        self.view.make_room(&storage.top()?.open_dir(&temporary)?)?;
        options.bind(Permission::Write, &top.join(temporary), "/tmp");
        self.view.mount(&mut options)?;
        if let Some(visit) = visit {
            project::mount(&mut options, visit)?;
        }
        if let Some(private) = private {
            options.bind(Permission::Write, &top.join(private).join(HOME), PRIVATE_HOME);
            options.add(["--setenv", "HOME", PRIVATE_HOME, "--setenv", "TMPDIR", "/tmp"]);
        }
        mount_workspace(&mut options, storage, caller)?;
        for (key, value) in &launch.env {
            options.add(["--setenv".as_ref(), &**key, value]);
        }
        if let Some(proxy) = proxy {
            proxy.add_to(&mut options, launch.may_write)?;
        }
        options.add(["--chdir", folder]);
        let mut command = self.command_with(options, launch.may_write)?;
        command.arg(&launch.program).args(args);
        Ok(command)
    }

    fn can_read(&self, path: &Path) -> bool {
        self.view.contains(path)
    }

    fn hint(&self, output: &[String; 2]) -> Option<String> {
        let failure = Failure::new(output);
        if !self.has_network && failure.mentions(NO_NETWORK) {
            return Some("`Grant::allow_host`, or else `allow_network()`".to_owned());
        }
        let is_hidden = |path: &Path| path.exists() && !self.can_read(path);
        let is_in_hidden_folder =
            |path: &Path| path.parent().is_some_and(|up| up != "/tmp" && up != "/" && is_hidden(up));
        failure.access_hint(NOT_FOUND, is_hidden).or_else(|| {
            match failure.path(NOT_FOUND, is_in_hidden_folder) {
                Some(path) => Some(format!("`allow_write(..)` for the folder of {path}")),
                None => failure.package_hint(),
            }
        })
    }

    /// An interpreter's folder exists in the sandbox, even if the interpreter is all that it holds there.
    fn can_search(&self, folder: &Path) -> bool {
        self.can_read(folder) || self.interpreters.iter().any(|program| program.parent() == Some(folder))
    }

    fn mount_point(&self) -> Option<&'static str> {
        Some(ISOLATED_ROOT)
    }

    fn ending(&self) -> Ending {
        Ending::Kill
    }
}

/// Mounts the workspace, with those parts read-only that the caller may not change.
fn mount_workspace(options: &mut Options, storage: &Storage, caller: &Caller) -> io::Result<()> {
    let host_root = Path::new(storage.host_root());
    let visible = |folder: &str| path::join(ISOLATED_ROOT, folder);
    if let Some(folders) = writable_folders(caller) {
        options.bind(Permission::Read, host_root, ISOLATED_ROOT);
        // A link in the place of one of them is left read-only.
        let is_folder = |folder: &&str| host_root.join(folder).symlink_metadata().is_ok_and(|it| it.is_dir());
        for folder in folders.into_iter().filter(is_folder) {
            options.bind_real(Permission::Write, &host_root.join(folder), visible(folder))?;
        }
    } else {
        options.bind(Permission::Write, host_root, ISOLATED_ROOT);
        if !storage.layout.granted.is_empty() {
            // As a mount point it cannot be swapped for another folder, with the granted skills in it.
            options.bind_real(Permission::Write, &host_root.join(SKILLS), visible(SKILLS))?;
        }
    }
    for skill in &storage.layout.granted {
        let permission = if caller.granted() == Some(skill) { Permission::Write } else { Permission::Read };
        let files = storage.top_path().join(granted_path(skill, GRANTED_FILES));
        options.bind(permission, &files, &visible(&path::join(SKILLS, skill)));
    }
    Ok(())
}
