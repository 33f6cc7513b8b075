//! Ships agent skills with a [clap] program: a subcommand that installs them for the user's coding agents, and a
//! test that every command in them still exists.
//!
//! Put [`SkillsCommand`] in a variant of the program's subcommands, and call [`check()`] in a test. [`reminder()`] tells
//! the user when an installed copy is outdated.
//!
//! ```
//! use std::process::ExitCode;
//!
//! use clap::{CommandFactory, Parser};
//! use skills_runtime::{SkillSet, skills};
//!
//! static SKILLS: SkillSet = skills!("skills");
//!
//! #[derive(Parser)]
//! #[command(name = "mytool")]
//! enum Cli {
//!     Sync {
//!         #[arg(long)]
//!         dry_run: bool,
//!     },
//!     Skills(skills_clap::SkillsCommand),
//! }
//!
//! fn run(cli: Cli) -> ExitCode {
//!     match cli {
//!         Cli::Sync { .. } => ExitCode::SUCCESS,
//!         Cli::Skills(command) => command.run("mytool", &SKILLS),
//!     }
//! }
//!
//! // In a test:
//! skills_clap::check(&SKILLS, Cli::command()).unwrap();
//! ```

mod agents;
mod check;
mod command;
mod reminder;

pub use self::check::{CheckError, Finding, check};
pub use self::command::SkillsCommand;
pub use self::reminder::reminder;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/clap.md")]
mod manual {}
