//! A program to run, with the folder and the variables that it starts with.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use skills_format::path;

use super::Runner;
use super::interpreter::CommandLine;
use super::layout::{HOME, TEMPORARY};
use super::local::Visit;
use super::network::Proxy;
use super::output::Capture;
use super::packages::Installed;

const LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
const PATH_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

/// A program for a [`WorkspaceBackend`](crate::WorkspaceBackend) to run. No shell may interpret any part of it.
#[derive(Clone)]
pub struct Invocation {
    pub(super) programs: Vec<String>,
    pub(super) args: Vec<String>,
    pub(super) folder: String,
    pub(super) env: BTreeMap<String, String>,
    pub(super) timeout: Duration,
    pub(super) output_limit: usize,
    pub(super) caller: Caller,
    /// Where this machine's backend puts the output as it comes, so that a call that times out still has it.
    pub(super) capture: Arc<Capture>,
    /// Only bubblewrap uses it.
    pub(super) proxy: Option<Arc<Proxy>>,
    /// Only this machine's backend has any.
    pub(super) packages: Installed,
    /// The folder of the skill that the packages are for, from the workspace's root.
    pub(super) packages_for: Option<String>,
    /// Set if it works in a project.
    pub(super) visit: Option<Arc<Visit>>,
}

/// On whose behalf a program runs.
#[derive(Debug, Clone)]
pub(super) enum Caller {
    /// The model, with a `bash` command of its own.
    Model,
    Skill {
        /// The skill's name, if it holds a grant.
        granted: Option<String>,
        /// The skill's folder, from the workspace's root.
        folder: String,
        is_trusted: bool,
        /// The workspace's folders to which the skill's folder has a link.
        links: Vec<&'static str>,
        /// Whether the skill came with files of its plugin.
        has_plugin_files: bool,
    },
}

impl Caller {
    /// The name of the skill whose grant the program gets, if there is one.
    pub(super) fn granted(&self) -> Option<&str> {
        match self {
            Self::Model => None,
            Self::Skill { granted, .. } => granted.as_deref(),
        }
    }

    pub(super) fn is_trusted(&self) -> bool {
        !matches!(self, Self::Skill { is_trusted: false, .. })
    }

    /// Whether its home and temporary folder are kept from the rest of the session, where a sandbox can do that.
    pub(super) fn has_own_home(&self) -> bool {
        self.granted().is_some() || !self.is_trusted()
    }
}

impl Invocation {
    /// The names or paths that the program may go by, such as `python3` and `python`. The first that exists runs.
    pub fn programs(&self) -> &[String] {
        &self.programs
    }

    /// Its arguments.
    pub fn args(&self) -> &[String] {
        &self.args
    }

    /// The absolute path of the folder that it starts in.
    pub fn folder(&self) -> &str {
        &self.folder
    }

    /// Its whole environment, to which the backend adds `PATH` if that is not here.
    pub fn env(&self) -> impl Iterator<Item = (&str, &str)> {
        self.env.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// When the session will drop the call.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// How many bytes to keep of each output stream's start. Read on past it, or the program will block. The end of
    /// the stream may be passed to [`with_ends`](crate::ProcessOutput::with_ends).
    pub fn output_limit(&self) -> usize {
        self.output_limit
    }

    pub(super) fn add_packages(&mut self, packages: &Installed, skill_folder: Option<String>) {
        if let Some(modules) = &packages.node_modules {
            self.env.entry("NODE_PATH".to_owned()).or_insert_with(|| modules.display().to_string());
        }
        (self.packages, self.packages_for) = (packages.clone(), skill_folder);
    }
}

// The arguments are the user's, and the environment may hold keys.
impl fmt::Debug for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Invocation").field("programs", &self.programs).finish_non_exhaustive()
    }
}

impl Runner {
    /// Sets up `command` to start in the project, or else in the caller's folder of the workspace at `root`. Python can
    /// always import from the caller's folder.
    pub(super) fn invocation(
        &self,
        command: CommandLine,
        root: &str,
        caller: Caller,
        timeout: Option<Duration>,
    ) -> Invocation {
        let folder = match &caller {
            Caller::Model => root.to_owned(),
            Caller::Skill { folder, .. } => path::join(root, folder),
        };
        let defaults = [
            ("LANG", LOCALE),
            ("PYTHONUTF8", "1"),
            // Python holds back what it prints to a pipe, and a timeout would lose that. Any program may start it.
            ("PYTHONUNBUFFERED", "1"),
        ];
        let mut env = BTreeMap::from(defaults.map(|(key, value)| (key.to_owned(), value.to_owned())));
        if matches!(caller, Caller::Skill { has_plugin_files: true, .. }) {
            env.insert(path::PLUGIN_VARIABLE.to_owned(), path::join(&folder, path::PLUGIN_FILES));
        }
        // Only the sandbox knows where the caller will find folders of its own, so it sets these then.
        if !(self.is_local() && caller.has_own_home()) {
            env.insert("HOME".to_owned(), path::join(root, HOME));
            env.insert("TMPDIR".to_owned(), path::join(root, TEMPORARY));
        }
        env.extend(self.variables(&caller));
        env.entry("PYTHONPATH".to_owned())
            .and_modify(|rest| *rest = format!("{folder}{PATH_SEPARATOR}{rest}"))
            .or_insert_with(|| folder.clone());
        Invocation {
            programs: command.programs,
            args: command.args,
            folder: self.project.as_ref().map_or(folder, |project| project.root().to_owned()),
            env,
            timeout: timeout.unwrap_or(Duration::MAX),
            output_limit: self.output_limit.kept(),
            caller,
            capture: Arc::default(),
            proxy: None,
            packages: Installed::default(),
            packages_for: None,
            visit: None,
        }
    }
}
