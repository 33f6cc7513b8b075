//! Prints the file of the named skill. Nothing is parsed or checked.

use std::env;
use std::process::ExitCode;

use include_dir::{Dir, include_dir};

static SKILLS: Dir = include_dir!("{skills}");

fn main() -> ExitCode {
    let name = env::args().nth(1).unwrap_or_default();
    let Some(file) = SKILLS.get_file(name + "/SKILL.md") else { return ExitCode::from(1) };
    println!("{}", String::from_utf8_lossy(file.contents()));
    ExitCode::SUCCESS
}
