//! The flags for running skills' scripts.

use std::env;
use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};
use skills_runtime::Scripts;

#[derive(Debug, Args)]
#[command(next_help_heading = "Scripts")]
#[command(group = ArgGroup::new("running").args(["scripts", "sandbox", "workspace_tools"]).multiple(true))]
pub(super) struct ScriptArgs {
    /// Let clients run the skills' scripts, in a sandbox with no network (Linux only)
    #[arg(long)]
    scripts: bool,

    /// Run scripts, in this sandbox [default: landlock]
    #[arg(long, value_enum)]
    sandbox: Option<Sandbox>,

    /// Run scripts, and let clients use a shell, work on files, and send and fetch them
    #[arg(long)]
    pub(super) workspace_tools: bool,

    /// Run the files with an extension with this program, as in `py=.venv/bin/python`
    #[arg(long, value_name = "EXT=PATH", value_parser = extension_and_program, requires = "running")]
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

    /// Give scripts a variable. A bare name passes this process's value on, and keeps a secret out of `ps`
    #[arg(long, value_name = "NAME[=VALUE]", value_parser = variable, requires = "running")]
    env: Vec<(String, String)>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Sandbox {
    /// Needs nothing installed
    Landlock,
    /// Needs bubblewrap, and also runs office programs and browsers
    Isolated,
}

impl ScriptArgs {
    /// `None` if no script is to run.
    pub(super) fn settings(&self) -> Option<Scripts> {
        let scripts =
            match self.sandbox.or((self.scripts || self.workspace_tools).then_some(Sandbox::Landlock))? {
                Sandbox::Landlock => Scripts::sandboxed(),
                Sandbox::Isolated => Scripts::isolated(),
            };
        let scripts = self
            .interpreter
            .iter()
            .fold(scripts, |scripts, (extension, program)| scripts.interpreter(extension, program));
        let scripts = self.env.iter().fold(scripts, |scripts, (name, value)| scripts.env(name, value));
        let scripts = self.allow_read.iter().fold(scripts, Scripts::allow_read);
        let scripts = self.allow_write.iter().fold(scripts, Scripts::allow_write);
        Some(if self.allow_network { scripts.allow_network() } else { scripts })
    }
}

pub(crate) fn extension_and_program(text: &str) -> Result<(String, PathBuf), &'static str> {
    let parts =
        text.split_once('=').filter(|(extension, program)| !extension.is_empty() && !program.is_empty());
    let (extension, program) = parts.ok_or("write it as in `py=.venv/bin/python`")?;
    which::which(program).map_err(|_| "there is no such program")?;
    Ok((extension.trim_start_matches('.').to_lowercase(), program.into()))
}

fn variable(text: &str) -> Result<(String, String), env::VarError> {
    match text.split_once('=') {
        Some((name, value)) => Ok((name.to_owned(), value.to_owned())),
        None => Ok((text.to_owned(), env::var(text)?)),
    }
}
