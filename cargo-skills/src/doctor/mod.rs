//! `cargo skills doctor`.

mod examination;
mod probe;

use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use skills_format::{Scope, printable};
use skills_runtime::{BuildError, Scripts, SkillRuntime, SkillSet};

use self::examination::{Examination, Lack};
use self::probe::Probe;
use crate::needs::Survey;
use crate::output::{self, BOLD, counted};
use crate::tree::TreeArgs;
use crate::{Rejected, caveats};

/// Importing a large library for the first time is slow.
const PROBE_TIMEOUT: Duration = Duration::from_mins(5);

/// Say which sandboxes work here, and which packages, programs and grants the skills lack, running none of their code
#[derive(Debug, Args)]
pub(crate) struct Doctor {
    #[command(flatten)]
    tree: TreeArgs,

    /// Assume that files with this extension run with this program, as in `py=.venv/bin/python`
    #[arg(long, value_name = "EXT=PATH", value_parser = crate::serve::extension_and_program)]
    interpreter: Vec<(String, PathBuf)>,

    /// Assume that scripts can read this folder or file
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<PathBuf>,
}

impl Doctor {
    pub(crate) fn run(self) -> Result<()> {
        let (mut text, mut has_sandbox) = (format!("{BOLD}Sandboxes{BOLD:#}\n"), false);
        for (name, scripts) in [("isolated", Scripts::isolated()), ("landlock", Scripts::landlock())] {
            let fault = sandbox_fault(scripts);
            has_sandbox |= fault.is_none();
            let status = fault.map_or_else(|| "works".to_owned(), |reason| format!("unavailable: {reason}"));
            writeln!(text, "  {name}: {}", printable(&status))?;
        }
        output::answer(&text)?;

        let (set, diagnostics) = self.tree.tolerant().load(Scope::Whole);
        caveats::report(&diagnostics, set.len())?;
        let scripts = if has_sandbox { Scripts::sandboxed() } else { Scripts::unconfined() };
        let scripts =
            self.interpreter.iter().fold(scripts, |scripts, (key, path)| scripts.interpreter(key, path));
        let scripts = self.allow_read.iter().fold(scripts, Scripts::allow_read).timeout(PROBE_TIMEOUT);
        let runtime = SkillRuntime::builder(&SkillSet::default()).discovery(true).scripts(scripts).build()?;
        let executor = tokio::runtime::Builder::new_current_thread().enable_all().build()?;

        output::answer(&format!("{BOLD}Skills{BOLD:#}"))?;
        let mut lacking = 0;
        for skill in &set {
            let survey = Survey::of(skill);
            for remark in survey.iter().flat_map(|survey| &survey.declared.remarks) {
                output::warning(&format!("`{}`: {remark}", skill.name()));
            }
            let probe = Probe { runtime: &runtime, skill, has_sandbox };
            let examination = Examination { skill, set: &set, probe, interpreters: &self.interpreter };
            let lacks = executor.block_on(examination.lacks(survey))?;
            lacking += usize::from(!lacks.is_empty());
            let mut text =
                format!("  {}:{}", printable(skill.name()), if lacks.is_empty() { " ok" } else { "" });
            for Lack { problem, cure } in lacks {
                write!(text, "\n    {}\n      {}", printable(&problem), printable(&cure))?;
            }
            output::answer(&text)?;
        }
        output::answer(&format!("\n{}, {lacking} with something missing", counted(set.len(), "skill")))?;
        ensure!(lacking == 0, Rejected::SILENT);
        Ok(())
    }
}

fn sandbox_fault(scripts: Scripts) -> Option<String> {
    match SkillRuntime::builder(&SkillSet::default()).scripts(scripts).build().err()? {
        BuildError::SandboxUnavailable(reason) => Some(reason),
        error => Some(error.to_string()),
    }
}
