//! Where scripts run, and what they are given.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::Executor;

const DEFAULT_TIMEOUT: Duration = Duration::from_mins(1);

/// How a runtime runs its skills' scripts. Give it to [`scripts`](crate::SkillRuntimeBuilder::scripts).
///
/// ```no_run
/// # use skills_runtime::{Scripts, SkillRuntime, SkillSet, skills};
/// # static SKILLS: SkillSet = skills!("skills");
/// let scripts = Scripts::sandboxed().interpreter("py", ".venv/bin/python").allow_network();
/// let runtime = SkillRuntime::builder(&SKILLS).scripts(scripts).build()?;
/// # Ok::<_, skills_runtime::BuildError>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Scripts {
    pub(super) mode: Mode,
    /// By extension, in lower case and without its dot.
    pub(super) interpreters: BTreeMap<String, PathBuf>,
    pub(super) env: BTreeMap<String, String>,
    pub(super) grants: Grants,
    pub(super) parent: Option<PathBuf>,
    pub(crate) timeout: Duration,
    pub(crate) max_timeout: Option<Duration>,
}

#[derive(Clone)]
pub(super) enum Mode {
    Sandboxed,
    Unconfined,
    Remote(Arc<dyn Executor>),
}

/// What a sandboxed program may do beyond its workspace.
#[derive(Debug, Clone, Default)]
pub(super) struct Grants {
    pub(super) read: Vec<PathBuf>,
    pub(super) write: Vec<PathBuf>,
    pub(super) network: bool,
}

impl Scripts {
    /// Runs scripts in a sandbox: they can read the system's folders and write their workspace, with no network.
    ///
    /// It takes Linux 6.2 or later with Landlock. Anywhere else, building the runtime fails.
    pub fn sandboxed() -> Self {
        Self::new(Mode::Sandboxed)
    }

    /// Runs scripts with all the rights of this process. For skills, and models, that you trust that far.
    pub fn unconfined() -> Self {
        Self::new(Mode::Unconfined)
    }

    /// Keeps workspaces and runs scripts wherever `executor` does. It alone decides what they may do.
    pub fn remote(executor: impl Executor + 'static) -> Self {
        Self::new(Mode::Remote(Arc::new(executor)))
    }

    /// [`remote`](Self::remote), with the variables and the timeouts set here. The rest is about this machine.
    pub fn moved_to(self, executor: impl Executor + 'static) -> Self {
        Self { env: self.env, timeout: self.timeout, max_timeout: self.max_timeout, ..Self::remote(executor) }
    }

    fn new(mode: Mode) -> Self {
        Self {
            mode,
            interpreters: BTreeMap::new(),
            env: BTreeMap::new(),
            grants: Grants::default(),
            parent: None,
            timeout: DEFAULT_TIMEOUT,
            max_timeout: None,
        }
    }

    /// Runs files with this extension, such as `py`, with `program`, whatever their `#!` line says.
    ///
    /// On this machine its folder goes first on `PATH`, and the sandbox may read the `bin` and `lib` folders of
    /// its installation, so that a virtual environment just works.
    pub fn interpreter(mut self, extension: impl Into<String>, program: impl Into<PathBuf>) -> Self {
        self.interpreters.insert(extension.into().trim_start_matches('.').to_lowercase(), program.into());
        self
    }

    /// Passes an environment variable to every script. None but `PATH` is inherited from this process.
    pub fn env(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.env.insert(key.into(), value.into());
        self
    }

    /// Lets sandboxed scripts read and execute a folder or file, which must exist.
    pub fn allow_read(mut self, path: impl Into<PathBuf>) -> Self {
        self.grants.read.push(path.into());
        self
    }

    /// Lets sandboxed scripts read and write a folder or file, which must exist.
    pub fn allow_write(mut self, path: impl Into<PathBuf>) -> Self {
        self.grants.write.push(path.into());
        self
    }

    /// Lets sandboxed scripts reach any IP address, this machine's included. Unix sockets stay closed.
    pub fn allow_network(mut self) -> Self {
        self.grants.network = true;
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

    /// Makes workspaces on this machine in `folder`, such as a volume with a quota, not in the temporary one.
    pub fn workspaces_in(mut self, folder: impl Into<PathBuf>) -> Self {
        self.parent = Some(folder.into());
        self
    }
}

// The environment's values may be keys.
impl fmt::Debug for Scripts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mode = match self.mode {
            Mode::Sandboxed => "sandboxed",
            Mode::Unconfined => "unconfined",
            Mode::Remote(_) => "remote",
        };
        f.debug_struct("Scripts")
            .field("mode", &mode)
            .field("interpreters", &self.interpreters)
            .field("env", &self.env.keys())
            .field("grants", &self.grants)
            .field("parent", &self.parent)
            .field("timeout", &self.timeout)
            .field("max_timeout", &self.max_timeout)
            .finish()
    }
}
