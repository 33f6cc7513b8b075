//! The `cargo skills` command: each subcommand parses its flags, calls the loader and prints.
//!
//! This library exists for the binary of the same name, and has no stable API.

mod caveats;
mod check;
mod explain;
mod list;
mod new;
mod output;
mod search;
mod serve;
mod table;
mod tree;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

/// Check, list, search, create and serve agent skills.
#[derive(Debug, Parser)]
#[command(name = "cargo-skills", bin_name = "cargo skills", version)]
enum Command {
    Check(check::Check),
    List(list::List),
    Search(search::Search),
    New(new::New),
    Explain(explain::Explain),
    Serve(serve::Serve),
}

/// How a command that could be carried out ended.
#[derive(Debug, Clone, Copy)]
enum Outcome {
    Success,
    /// The skills or the options have errors, which were reported.
    Errors,
}

/// Runs the command line `arguments`, the first of which is the program's name.
///
/// The status is 0 on success, 1 if the skills have errors, and 2 if the command could not be carried out.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let mut arguments: Vec<OsString> = arguments.into_iter().collect();
    // Cargo passes on the name under which it found this program.
    if arguments.get(1).is_some_and(|argument| argument == "skills") {
        arguments.remove(1);
    }
    let outcome = match Command::parse_from(arguments) {
        Command::Check(command) => command.run(),
        Command::List(command) => command.run(),
        Command::Search(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Serve(command) => command.run(),
    };
    match outcome {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Errors) => ExitCode::FAILURE,
        Err(error) => {
            output::error(&format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}
