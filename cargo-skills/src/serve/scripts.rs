//! The flags for running skills' scripts.

use std::env;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::{ArgGroup, Args, ValueEnum};
use skills_runtime::Scripts;

#[derive(Debug, Args)]
#[command(next_help_heading = "Scripts")]
#[command(group = ArgGroup::new("running").args(["scripts", "sandbox", "workspace_tools", "project"]).multiple(true))]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(crate) struct ScriptArgs {
    /// Let clients run the skills' scripts, in a sandbox with no network (Linux only)
    #[arg(long)]
    scripts: bool,

    /// Run scripts on the files in this folder. Its repository, settings and secrets are protected
    #[arg(long, value_name = "DIR")]
    pub(crate) project: Option<PathBuf>,

    /// Run scripts, and insist on this sandbox [default: isolated where it works, and otherwise landlock]
    #[arg(long, value_enum)]
    sandbox: Option<Sandbox>,

    /// Run scripts, and let clients use a shell, work on files, and send and fetch them
    #[arg(long)]
    pub(super) workspace_tools: bool,

    /// Run the files with an extension with this program, as in `py=.venv/bin/python`
    #[arg(long, value_name = "EXT=PATH", value_parser = extension_and_path, requires = "running")]
    interpreter: Vec<(String, PathBuf)>,

    /// Let scripts read a folder or file
    #[arg(long, value_name = "PATH", requires = "running")]
    allow_read: Vec<PathBuf>,

    /// Let scripts read and write a folder or file
    #[arg(long, value_name = "PATH", requires = "running")]
    allow_write: Vec<PathBuf>,

    /// Let scripts reach the network
    #[arg(long, requires = "running")]
    allow_network: bool,

    /// Give trusted skills' scripts a variable. A bare name passes this process's value on, and keeps a secret out of `ps`
    #[arg(long, value_name = "NAME[=VALUE]", value_parser = variable, requires = "running")]
    env: Vec<(String, String)>,

    /// Download no packages. Without it, a skill's locked packages are installed when it is first used
    #[arg(long)]
    offline: bool,

    /// Install all the skills' locked packages and exit, as when building an image
    #[arg(long, conflicts_with = "offline")]
    pub(crate) sync: bool,

    /// End a call after this long, as in `90`, `90s` or `5m`, unless its skill sets a timeout [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = duration, requires = "running")]
    timeout: Option<Duration>,

    /// End a call that uses more memory, as in `200M` [default: 2G]
    #[arg(long, value_name = "SIZE", value_parser = size, requires = "running")]
    max_memory: Option<u64>,

    /// End a call that has more processes [default: 512]
    #[arg(long, value_name = "COUNT", requires = "running")]
    max_processes: Option<NonZeroUsize>,

    /// End a call that makes its workspace larger [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = size, requires = "running")]
    max_disk: Option<u64>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Sandbox {
    /// Needs nothing installed
    Landlock,
    /// Needs bubblewrap, and also runs office programs and browsers
    Isolated,
}

impl ScriptArgs {
    /// Whether a script can change anything outside its workspace.
    pub(crate) fn reach_outside(&self) -> bool {
        self.allow_network || !self.allow_write.is_empty()
    }

    /// In a project, the user's files are there already.
    pub(super) fn takes_uploads(&self) -> bool {
        self.workspace_tools && self.project.is_none()
    }

    /// The variables of `--env` whose value is this process's own.
    pub(super) fn inherited_variables(&self) -> impl Iterator<Item = &str> {
        let inherited = self.env.iter().filter(|(name, value)| env::var(name).is_ok_and(|own| own == *value));
        inherited.map(|(name, _)| name.as_str())
    }

    /// `None` if no script is to run.
    pub(crate) fn settings(&self) -> Result<Option<Scripts>> {
        // Not when the flag is parsed, since `--directory` has not been entered then.
        for (_, program) in &self.interpreter {
            which::which(program)
                .map_err(|_| anyhow!("`{}`: there is no such program", program.display()))?;
        }
        let scripts = match self.sandbox {
            Some(Sandbox::Landlock) => Scripts::landlock(),
            Some(Sandbox::Isolated) => Scripts::isolated(),
            None if self.scripts || self.workspace_tools || self.project.is_some() => Scripts::sandboxed(),
            None => return Ok(None),
        };
        let scripts = scripts.sync_on_use(!self.offline);
        let scripts = self.project.iter().fold(scripts, Scripts::project);
        let scripts = self.timeout.into_iter().fold(scripts, Scripts::timeout);
        let scripts = self.max_memory.into_iter().fold(scripts, Scripts::max_memory);
        let scripts =
            self.max_processes.map(NonZeroUsize::get).into_iter().fold(scripts, Scripts::max_processes);
        let scripts = self.max_disk.into_iter().fold(scripts, Scripts::max_disk);
        let scripts = self
            .interpreter
            .iter()
            .fold(scripts, |scripts, (extension, program)| scripts.interpreter(extension, program));
        let scripts = self.env.iter().fold(scripts, |scripts, (name, value)| scripts.env(name, value));
        let scripts = self.allow_read.iter().fold(scripts, Scripts::allow_read);
        let scripts = self.allow_write.iter().fold(scripts, Scripts::allow_write);
        Ok(Some(if self.allow_network { scripts.allow_network() } else { scripts }))
    }
}

pub(crate) fn extension_and_program(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (extension, program) = extension_and_path(text)?;
    which::which(&program).map_err(|_| "there is no such program")?;
    Ok((extension, program))
}

fn extension_and_path(text: &str) -> Result<(String, PathBuf), &'static str> {
    let parts =
        text.split_once('=').filter(|(extension, program)| !extension.is_empty() && !program.is_empty());
    let (extension, program) = parts.ok_or("write it as in `py=.venv/bin/python`")?;
    Ok((extension.trim_start_matches('.').to_lowercase(), program.into()))
}

fn variable(text: &str) -> Result<(String, String), env::VarError> {
    match text.split_once('=') {
        Some((name, value)) => Ok((name.to_owned(), value.to_owned())),
        None => Ok((text.to_owned(), env::var(text)?)),
    }
}

/// The units are powers of 1024, however they are spelt, as for Docker. A bare number is refused: `200` is more
/// likely to be a slip than to mean bytes.
fn size(text: &str) -> Result<u64, &'static str> {
    let text = text.to_lowercase();
    let units = [("k", 1 << 10), ("m", 1 << 20), ("g", 1 << 30), ("t", 1 << 40)];
    let short = text.strip_suffix("ib").or_else(|| text.strip_suffix('b')).unwrap_or(&text);
    amount(short, &units).ok_or("write a whole number and a unit, as in `200M` or `2G`")
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = amount(text, &[("", 1), ("s", 1), ("m", 60), ("h", 3600)]);
    seconds.map(Duration::from_secs).ok_or("write it as in `90`, `90s` or `5m`")
}

/// Reads a whole number above zero that is followed by one of the `units`.
fn amount(text: &str, units: &[(&str, u64)]) -> Option<u64> {
    let read = |&(unit, factor): &(&str, u64)| {
        text.strip_suffix(unit)?.trim().parse::<u64>().ok()?.checked_mul(factor)
    };
    units.iter().find_map(read).filter(|&amount| amount > 0)
}
