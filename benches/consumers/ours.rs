//! Prints the instructions of the named skill.

use std::env;
use std::process::ExitCode;

use skills_runtime::{SkillSet, skills};

static SKILLS: SkillSet = skills!("{skills}", allow = ["not-packaged"]);

fn main() -> ExitCode {
    let name = env::args().nth(1).unwrap_or_default();
    let Some(skill) = SKILLS.find(&name) else { return ExitCode::from(1) };
    println!("{}", skill.instructions());
    ExitCode::SUCCESS
}
