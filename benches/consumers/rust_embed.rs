//! Prints the file of the named skill. Nothing is parsed or checked.

use std::env;
use std::process::ExitCode;

#[derive(rust_embed::Embed)]
// With compression, the path must be relative.
#[folder = "../../trees/{tree}"]
struct Skills;

fn main() -> ExitCode {
    let name = env::args().nth(1).unwrap_or_default();
    let Some(file) = Skills::get(&(name + "/SKILL.md")) else { return ExitCode::from(1) };
    println!("{}", String::from_utf8_lossy(&file.data));
    ExitCode::SUCCESS
}
