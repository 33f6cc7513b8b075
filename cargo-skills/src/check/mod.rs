//! `cargo skills check`.

mod fix;
pub(crate) mod github;
mod json;

use anyhow::Result;
use clap::{Args, ValueEnum};
use skills_format::{Diagnostic, Fix, Report, Scope, Severity, printable};

use crate::Outcome;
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

impl Check {
    pub(crate) fn run(mut self) -> Result<Outcome> {
        if self.fix {
            self.tree = self.tree.without_repairs();
        }
        let check = || self.tree.check(Scope::default());
        let report = if self.fix { fix::repair(&self.tree.root(), check) } else { check() };
        match self.format {
            Format::Human => self.print(&report, |diagnostic| diagnostic.render_styled() + "\n"),
            Format::Github => self.print(&report, github::annotation),
            Format::Json => output::json(&json::Findings::from(&report)),
        }?;
        Ok(if report.has_errors() { Outcome::Errors } else { Outcome::Success })
    }

    fn print(&self, report: &Report, render: fn(&Diagnostic) -> String) -> Result<()> {
        let mut lines: Vec<String> = report.diagnostics.iter().map(render).collect();
        lines.push(self.summary(report));
        output::answer(&lines.join("\n"))
    }

    fn summary(&self, report: &Report) -> String {
        let diagnostics = &report.diagnostics;
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error).count();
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
