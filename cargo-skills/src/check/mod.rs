//! `cargo skills check`.

mod fix;
pub(crate) mod github;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use serde::Serialize;
use skills_format::{Diagnostic, Fix, Report, Scope, printable};

use crate::Rejected;
use crate::caveats::is_error;
use crate::output::{self, counted};
use crate::tree::TreeArgs;

/// Report what the `skills!` macro would, without compiling
#[derive(Debug, Args)]
pub(crate) struct Check {
    #[command(flatten)]
    tree: TreeArgs,

    /// Make the repairs that are certain, then report what is left
    #[arg(long)]
    fix: bool,

    /// How to print the problems
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Debug, Clone, Copy, Default, ValueEnum)]
pub(crate) enum Format {
    /// As text for people
    #[default]
    Human,
    /// As annotations for GitHub Actions
    Github,
    /// As one object
    Json,
}

/// The shape of `--format json`.
#[derive(Serialize)]
struct Findings<'a> {
    skills: usize,
    diagnostics: &'a [Diagnostic],
}

impl Check {
    pub(crate) fn run(mut self) -> Result<()> {
        if self.fix {
            self.tree = self.tree.without_repairs();
        }
        let check = || self.tree.check(Scope::default());
        let report = if self.fix { fix::repair(&self.tree.root(), check) } else { check() };
        match self.format {
            Format::Human => self.print(&report, |diagnostic| diagnostic.render_styled() + "\n"),
            Format::Github => self.print(&report, github::annotation),
            Format::Json => {
                output::json(&Findings { skills: skills_found(&report), diagnostics: &report.diagnostics })
            }
        }?;
        ensure!(!report.has_errors(), Rejected::SILENT);
        Ok(())
    }

    fn print(&self, report: &Report, render: fn(&Diagnostic) -> String) -> Result<()> {
        let mut lines: Vec<String> = report.diagnostics.iter().map(render).collect();
        lines.push(self.summary(report));
        output::answer(&lines.join("\n"))
    }

    fn summary(&self, report: &Report) -> String {
        let diagnostics = &report.diagnostics;
        let errors = diagnostics.iter().filter(|found| is_error(found)).count();
        let fixable = diagnostics.iter().filter_map(Fix::of).count();
        let offer =
            if fixable == 0 || self.fix { String::new() } else { format!("; `--fix` repairs {fixable}") };
        format!(
            "Checked {} in `{}`: {}, {}{offer}",
            counted(skills_found(report), "skill"),
            printable(&self.tree.root().to_string_lossy()),
            counted(errors, "error"),
            counted(diagnostics.len() - errors, "warning"),
        )
    }
}

/// The number of skills, broken ones included.
fn skills_found(report: &Report) -> usize {
    report.skills.len() + report.rejected.len()
}
