//! Where scripts run, and what they are given.

use std::fmt;
use std::path::{self, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::grant::PerGrant;
use super::limits::Limits;
use super::output::OutputLimit;
use super::packages::Environments;
use super::{Executor, Grant, Network};

const DEFAULT_TIMEOUT: Duration = Duration::from_mins(1);

/// How a runtime runs its skills' scripts. Give it to [`scripts`](crate::SkillRuntimeBuilder::scripts).
///
/// ```no_run
/// # use skills_runtime::{Scripts, SkillRuntime, SkillSet, skills};
/// # static SKILLS: SkillSet = skills!("skills");
/// let scripts = Scripts::sandboxed().interpreter("py", ".venv/bin/python");
/// let runtime = SkillRuntime::builder(&SKILLS).scripts(scripts).build()?;
/// # Ok::<_, skills_runtime::BuildError>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Scripts {
    pub(super) mode: Mode,
    pub(super) grants: PerGrant<Grant>,
    pub(crate) project: Option<PathBuf>,
    pub(super) parent: Option<PathBuf>,
    pub(super) keeps_workspaces: bool,
    pub(super) output_limit: OutputLimit,
    pub(super) limits: Limits,
    pub(super) network: Network,
    pub(super) environments: Environments,
    pub(super) syncs_on_use: bool,
    pub(crate) timeout: Duration,
    pub(crate) max_timeout: Option<Duration>,
}

#[derive(Clone)]
pub(super) enum Mode {
    Sandboxed,
    Isolated,
    Landlock,
    Unconfined,
    Remote(Arc<dyn Executor>),
}

impl Scripts {
    /// Runs scripts in a sandbox. They can read the system's programs and write their workspace, have no network,
    /// and are limited in memory, processes and disk.
    ///
    /// The sandbox is that of [`isolated`](Self::isolated) where it works. Otherwise it is that of
    /// [`landlock`](Self::landlock), and a warning is logged once. If neither works, building the runtime fails.
    pub fn sandboxed() -> Self {
        Self::new(Mode::Sandboxed)
    }

    /// Like [`sandboxed`](Self::sandboxed), but insists on bubblewrap. It gives scripts a `/tmp`, a `/proc` and a
    /// loopback of their own, which office programs and browsers need.
    ///
    /// It takes Linux with `bwrap` on `PATH`. Otherwise building the runtime fails, and says why.
    pub fn isolated() -> Self {
        Self::new(Mode::Isolated)
    }

    /// Like [`sandboxed`](Self::sandboxed), but insists on Landlock, which needs nothing installed.
    ///
    /// It takes Linux 6.2 or later. Otherwise building the runtime fails, and says why.
    pub fn landlock() -> Self {
        Self::new(Mode::Landlock)
    }

    /// Runs scripts with all the rights of this process. For skills, and models, that you trust that far.
    pub fn unconfined() -> Self {
        Self::new(Mode::Unconfined)
    }

    /// Keeps workspaces and runs scripts wherever `executor` does. It alone decides what they may do.
    pub fn remote(executor: impl Executor + 'static) -> Self {
        Self::new(Mode::Remote(Arc::new(executor)))
    }

    /// Like [`remote`](Self::remote), but keeps the variables, the timeouts and the output limit.
    ///
    /// The other settings are for this machine, so they are dropped.
    pub fn moved_to(self, executor: impl Executor + 'static) -> Self {
        // A project and grants to single skills stay, so that building fails instead of running scripts without them.
        let common = Grant { env: self.grants.common.env, ..Grant::new() };
        let grants = PerGrant { common, by_skill: self.grants.by_skill };
        let Self { project, output_limit, timeout, max_timeout, .. } = self;
        Self { grants, project, output_limit, timeout, max_timeout, ..Self::remote(executor) }
    }

    fn new(mode: Mode) -> Self {
        Self {
            mode,
            grants: PerGrant::default(),
            project: None,
            parent: None,
            keeps_workspaces: false,
            output_limit: OutputLimit(32 << 10),
            limits: Limits::default(),
            network: Network::new(),
            environments: Environments::in_cache(),
            syncs_on_use: false,
            timeout: DEFAULT_TIMEOUT,
            max_timeout: None,
        }
    }

    /// Gives scripts the user's own `folder`. They start in it, the file tools' paths start there, the model is told
    /// so, and an answer names the files that have changed. Calls take turns in it, whatever their session.
    ///
    /// Scripts cannot change what other programs obey, at any depth: `.git`, the settings of coding agents and
    /// editors (`.claude`, `.mcp.json`, `AGENTS.md`, `.vscode` and the like), skills, `skills.toml`, `skills.lock`
    /// and this program. Those that exist are read-only. One that a call makes is moved to a folder beside the
    /// workspaces before the call answers. Files with the names of secrets, such as `.env`, cannot be read.
    ///
    /// Installed packages (`node_modules` and `site-packages`) are not searched for such names, and
    /// [`max_disk`](Self::max_disk) does not count the project.
    ///
    /// Building the runtime fails unless the sandbox is bubblewrap, or if `folder` holds the user's home.
    pub fn project(mut self, folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        self.project = Some(path::absolute(&folder).unwrap_or(folder));
        self
    }

    /// Runs files with this extension, such as `py`, with `program`, whatever their `#!` line says.
    ///
    /// On this machine its folder goes first on `PATH`, and the sandbox may read the `bin` and `lib` folders of
    /// its installation, so that a virtual environment just works.
    pub fn interpreter(self, extension: impl Into<String>, program: impl Into<PathBuf>) -> Self {
        self.for_all(Grant::new().interpreter(extension, program))
    }

    /// Passes an environment variable to `bash` and to trusted skills' scripts. An untrusted skill gets one only
    /// through [`for_skill`](Self::for_skill). None but `PATH` is inherited from this process.
    pub fn env(self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.for_all(Grant::new().env(key, value))
    }

    /// Lets confined scripts read and execute a folder or file, which must exist.
    pub fn allow_read(self, path: impl Into<PathBuf>) -> Self {
        self.for_all(Grant::new().allow_read(path))
    }

    /// Lets confined scripts read and write a folder or file, which must exist.
    pub fn allow_write(self, path: impl Into<PathBuf>) -> Self {
        self.for_all(Grant::new().allow_write(path))
    }

    /// Lets confined scripts reach any IP address, this machine's included, but not its Unix sockets.
    pub fn allow_network(self) -> Self {
        self.for_all(Grant::new().allow_network())
    }

    fn for_all(mut self, grant: Grant) -> Self {
        self.grants.common.merge(grant);
        self
    }

    /// Gives `grant` to the scripts of one skill, and not to `bash` or to another skill's.
    ///
    /// That skill gets a home and a `/tmp` of its own, and nothing else can change its folder. A skill from another
    /// source that later takes its name gets nothing. Building the runtime fails unless the sandbox is
    /// bubblewrap and the skill exists.
    pub fn for_skill(mut self, skill: impl Into<String>, grant: Grant) -> Self {
        self.grants.by_skill.entry(skill.into()).or_default().merge(grant);
        self
    }

    /// Sets whether a skill's locked packages are installed when a call first needs them, outside its timeout.
    ///
    /// By default only [`SkillRuntime::sync`](crate::SkillRuntime::sync) downloads anything.
    pub fn sync_on_use(mut self, is_on: bool) -> Self {
        self.syncs_on_use = is_on;
        self
    }

    /// Keeps the skills' packages in `folder`, not in `skills/environments` of the user's cache.
    pub fn environments_in(mut self, folder: impl Into<PathBuf>) -> Self {
        self.environments = Environments::in_folder(&folder.into());
        self
    }

    /// Sets the timeout for workspace tools, and for scripts whose skill has none; 60 seconds by default.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// Sets a ceiling on the timeout of scripts and workspace tools, which no skill's `governance` can raise.
    pub fn max_timeout(mut self, limit: Duration) -> Self {
        self.max_timeout = Some(limit);
        self
    }

    /// Sets how many bytes of memory a sandboxed call's processes may use together; 2 GiB by default.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.limits.memory = bytes;
        self
    }

    /// Sets how many processes a sandboxed call may have at once; 512 by default.
    ///
    /// They may have eight times as many threads between them.
    pub fn max_processes(mut self, count: usize) -> Self {
        self.limits.processes = count;
        self
    }

    /// Sets how many bytes of disk a sandboxed workspace may take; 1 GiB by default.
    ///
    /// A call that fills it is ended. Programs can then read and delete files, but not write any, until there is room.
    pub fn max_disk(mut self, bytes: u64) -> Self {
        self.limits.disk = bytes;
        self
    }

    /// Sets how many bytes of stdout and stderr together an answer holds. A longer stream keeps its start and end.
    ///
    /// By default it is 32 KiB.
    pub fn output_limit(mut self, bytes: usize) -> Self {
        self.output_limit = OutputLimit(bytes);
        self
    }

    /// Makes workspaces on this machine in `folder`, such as a volume with a quota, not in the temporary one.
    pub fn workspaces_in(mut self, folder: impl Into<PathBuf>) -> Self {
        self.parent = Some(folder.into());
        self.keeps_workspaces = false;
        self
    }

    /// Makes workspaces in `folder`, and keeps each until you [`delete`](crate::Workspace::delete) it.
    ///
    /// A session's snapshot then names its workspace, and resuming it finds the files again.
    pub fn keep_workspaces_in(self, folder: impl Into<PathBuf>) -> Self {
        Self { keeps_workspaces: true, ..self.workspaces_in(folder) }
    }
}

impl Mode {
    pub(super) fn has_sandbox(&self) -> bool {
        matches!(self, Self::Sandboxed | Self::Isolated | Self::Landlock)
    }
}

impl fmt::Debug for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Sandboxed => "Sandboxed",
            Self::Isolated => "Isolated",
            Self::Landlock => "Landlock",
            Self::Unconfined => "Unconfined",
            Self::Remote(_) => "Remote",
        })
    }
}
