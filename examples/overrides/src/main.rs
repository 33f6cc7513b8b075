//! Lays a user's folder over two built-in skills, and shows the result each time that it changes.
//!
//! Run `cargo run -p overrides -- my-skills`, then edit, add, break or delete a skill in `my-skills`.

use std::error::Error;
use std::process::ExitCode;
use std::{env, io};

use skills_runtime::{Diagnostic, Loader, SkillSet, Watch, skills};

static BUILT_IN: SkillSet = skills!("skills");

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run() -> Result<(), Box<dyn Error>> {
    let folder = env::args_os().nth(1).ok_or("usage: overrides FOLDER")?;

    // The user gets copies to edit. Those that they have edited before are kept.
    for skill in BUILT_IN.install(&folder)? {
        println!("{:?}: {}", skill.outcome(), skill.path().display());
    }

    let _watch = Watch::builder(folder)
        .over(&BUILT_IN)
        .loader(Loader::new().skip_installed(true))
        .on_reload(show)
        .on_error(|error| println!("\n{error}\nThe last good skills stay in use."))
        .start()?;

    println!("\nWatching. Press Enter to stop.");
    io::stdin().read_line(&mut String::new())?;
    Ok(())
}

/// An agent would call `SkillRuntime::replace_skills` here.
fn show(skills: &SkillSet, warnings: &[Diagnostic]) {
    println!();
    for warning in warnings {
        println!("{warning}");
    }
    for skill in skills {
        let origin = if BUILT_IN.find(skill.name()) == Some(skill) { "built in" } else { "yours" };
        println!("{} ({origin}): {}", skill.name(), skill.description());
    }
}
