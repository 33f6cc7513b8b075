//! The `cargo skills` command: each subcommand parses its flags, calls the loader and prints.
//!
//! This library exists for the binary of the same name, and has no stable API.

mod bundle;
mod caveats;
mod check;
mod cuts;
mod doctor;
mod explain;
mod files;
mod list;
mod needs;
mod new;
mod output;
mod search;
mod serve;
mod signals;
mod table;
mod test;
mod tree;
mod vendor;

use std::ffi::OsString;
use std::fmt;
use std::process::ExitCode;

use clap::Parser;
use skills_runtime::{SkillSet, skills};

/// Teaches coding agents to write skills, and to check them with this program.
static SKILLS: SkillSet = skills!("skills");

/// Check, test, list, search, create and serve agent skills.
#[derive(Debug, Parser)]
#[command(name = "cargo-skills", bin_name = "cargo skills", version)]
enum Command {
    Check(check::Check),
    Test(Box<test::Test>),
    List(list::List),
    Search(search::Search),
    New(new::New),
    Add(Box<vendor::Add>),
    Update(vendor::Update),
    Fetch(vendor::Fetch),
    Remove(vendor::Remove),
    Sync(vendor::Sync),
    Explain(explain::Explain),
    Doctor(doctor::Doctor),
    Serve(Box<serve::Serve>),
    Bundle(bundle::Bundle),
    /// Install this program's own skill, on writing and checking skills, for coding agents
    #[command(alias = "skills")]
    Skill(skills_clap::SkillsCommand),
}

/// The skills, the manifest or the options have errors, which have been shown. The text sums them up.
#[derive(Debug)]
struct Rejected(String);

impl Rejected {
    /// For errors that need no summary.
    const SILENT: Self = Self(String::new());
}

impl fmt::Display for Rejected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Runs the command line `arguments`, the first of which is the program's name.
///
/// The status is 0 on success, 1 if the skills have errors, and 2 if the command could not be carried out.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let mut arguments: Vec<OsString> = arguments.into_iter().collect();
    if let Some(outcome) = bundle::run_if_bundled(&arguments) {
        return status(outcome);
    }
    // Cargo passes on the name under which it found this program.
    if arguments.get(1).is_some_and(|argument| argument == "skills") {
        arguments.remove(1);
    }
    let outcome = match Command::parse_from(arguments) {
        Command::Check(command) => command.run(),
        Command::Test(command) => command.run(),
        Command::List(command) => command.run(),
        Command::Search(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Add(command) => command.run(),
        Command::Update(command) => command.run(),
        Command::Fetch(command) => command.run(),
        Command::Remove(command) => command.run(),
        Command::Sync(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Doctor(command) => command.run(),
        Command::Serve(command) => command.run(),
        Command::Bundle(command) => command.run(),
        Command::Skill(command) => return command.run("cargo-skills", &SKILLS),
    };
    status(outcome)
}

fn status(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    let message = format!("{error:#}");
    if !message.is_empty() {
        output::error(&message);
    }
    ExitCode::from(if error.is::<Rejected>() { 1 } else { 2 })
}

#[test]
fn the_skill_matches_the_command_line() {
    skills_clap::check(&SKILLS, <Command as clap::CommandFactory>::command()).unwrap();
}
