//! The `skills` subcommand.

mod globals;
mod output;
mod report;
mod shipped;
mod target;

use std::path::Path;
use std::process::ExitCode;

use clap::{Args, Subcommand};
use skills_runtime::InstallState::{Foreign, Modified};
use skills_runtime::{Installer, SkillSet};

use self::output::{Exit, Format};
use self::report::Report;
use self::target::Target;

// clap shows the comments on these types as the program's help, so they are written for its user.

/// Install this program's skills for coding agents
#[derive(Debug, Clone, Args)]
#[command(mut_subcommands = |action| action.defer(globals::shadow))]
pub struct SkillsCommand {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, Clone, Subcommand)]
enum Action {
    /// Install or update the skills, and remove those that are no longer shipped
    Install(Change),
    /// Compare the installed skills with this program's, and exit with 1 unless all are current
    Status {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        format: Format,
    },
    /// Remove the installed skills
    Uninstall(Change),
    /// List the skills that this program ships
    List(Format),
    /// Print a skill's SKILL.md
    Show {
        /// The skill's name
        name: String,
        #[command(flatten)]
        format: Format,
    },
}

#[derive(Debug, Clone, Args)]
struct Change {
    #[command(flatten)]
    target: Target,
    /// Discard your edits to the skills; on install, also replace other skills of the same name
    #[arg(long)]
    force: bool,
    /// Show what would be done, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    format: Format,
}

impl SkillsCommand {
    /// Carries the command out for `skills`, and prints the result.
    ///
    /// `owner` is the program's name. It is stored with each installed copy, so it must stay the same from release
    /// to release.
    ///
    /// The status is 0 on success, 1 if `status` finds a skill that is not current, and 2 after an error.
    #[must_use = "return it from `main`"]
    pub fn run(&self, owner: &str, skills: &SkillSet) -> ExitCode {
        let exit = self.action.run(owner, skills).inspect_err(|error| output::remark("error", error));
        ExitCode::from(exit.unwrap_or(Exit::Error) as u8)
    }
}

impl Action {
    fn run(&self, owner: &str, skills: &SkillSet) -> Result<Exit, String> {
        match self {
            Self::Install(change) => {
                let installer = change.installer(owner);
                let report =
                    Report::collect(change.target.folders()?, |folder| installer.install(skills, folder));
                // The agent would list both copies, so the earlier one goes once the new one is in place.
                let earlier = change.target.deprecated().filter(|_| report.exit() == Exit::Success);
                let report = report.and_earlier(earlier, |folder| installer.uninstall(skills, folder));
                report.print_outcomes(change.format, change.dry_run)?;
                report.advise_force(&[Modified, Foreign]);
                Ok(report.exit())
            }
            Self::Uninstall(change) => {
                let installer = change.installer(owner);
                let uninstall = |folder: &Path| installer.uninstall(skills, folder);
                let report = Report::collect(change.target.folders()?, uninstall)
                    .and_earlier(change.target.deprecated(), uninstall);
                report.print_outcomes(change.format, change.dry_run)?;
                report.advise_force(&[Modified]);
                Ok(report.exit())
            }
            Self::Status { target, format } => {
                let installer = Installer::new(owner).dry_run(true);
                let compare = |folder: &Path| installer.install(skills, folder);
                let report =
                    Report::collect(target.folders()?, compare).and_earlier(target.deprecated(), compare);
                report.print_states(*format)?;
                Ok(report.exit().max(if report.is_all_current() { Exit::Success } else { Exit::NotCurrent }))
            }
            Self::List(format) => shipped::list(skills, *format).map(|()| Exit::Success),
            Self::Show { name, format } => shipped::show(skills, name, *format).map(|()| Exit::Success),
        }
    }
}

impl Change {
    fn installer(&self, owner: &str) -> Installer {
        Installer::new(owner).force(self.force).dry_run(self.dry_run)
    }
}
