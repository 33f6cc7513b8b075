//! The Linux sandbox: Landlock guards files and signals, and seccomp the sockets that Landlock lets through.

mod files;
mod syscalls;

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::{io, thread};

use landlock::RulesetCreated;
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};
use seccompiler::sock_filter;

use crate::workspace::options::Grants;

pub(super) struct Sandbox {
    grants: Grants,
    filter: Arc<[sock_filter]>,
}

/// The sandbox of one workspace.
pub(super) struct Confinement {
    ruleset: RulesetCreated,
    filter: Arc<[sock_filter]>,
}

impl Sandbox {
    /// Fails unless this system enforces it.
    pub(super) fn new(grants: Grants) -> io::Result<Self> {
        let filter: Arc<[_]> = syscalls::filter(grants.network).map_err(io::Error::other)?.into();
        let ruleset = files::ruleset(&grants, None).map_err(|error| {
            io::Error::other(format!("it takes Linux 6.2 or later with Landlock turned on ({error})"))
        })?;
        // A container may let a ruleset be made but not applied. Restrictions hold for one thread, so try on one.
        thread::scope(|scope| {
            let trial = thread::Builder::new().spawn_scoped(scope, || enter(ruleset, &filter))?;
            trial.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        Ok(Self { grants, filter })
    }

    /// The real paths of all that a program can read outside its workspace.
    pub(super) fn readable(&self) -> Vec<PathBuf> {
        files::readable(&self.grants)
    }

    pub(super) fn around(&self, workspace: &str) -> io::Result<Confinement> {
        let ruleset = files::ruleset(&self.grants, Some(workspace)).map_err(io::Error::other)?;
        Ok(Confinement { ruleset, filter: Arc::clone(&self.filter) })
    }
}

impl Confinement {
    /// Makes `command` enter the sandbox before its program starts, or fail to start.
    #[expect(unsafe_code, reason = "only `pre_exec` confines a child and not its parent")]
    pub(super) fn apply(&self, command: &mut Command) -> io::Result<()> {
        let (mut ruleset, filter) = (Some(self.ruleset.try_clone()?), Arc::clone(&self.filter));
        let confine = move || {
            // A descriptor that the host inherited, or a C library opened, would be a way out.
            // SAFETY: the call takes no pointers, and closes nothing before `exec`.
            if unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) } != 0 {
                return Err(io::Error::last_os_error());
            }
            enter(ruleset.take().ok_or(io::ErrorKind::Other)?, &filter)
        };
        // SAFETY: between `fork` and `exec`, `confine` only makes system calls. It neither allocates nor locks.
        unsafe { command.pre_exec(confine) };
        Ok(())
    }
}

/// Confines the calling thread. Its errors are plain codes, since it must not allocate.
fn enter(ruleset: RulesetCreated, filter: &[sock_filter]) -> io::Result<()> {
    ruleset.restrict_self().map_err(|_| io::Error::last_os_error())?;
    // Root could otherwise load a kernel module. With `no_new_privs`, just set, `exec` does not give these back.
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())
}
