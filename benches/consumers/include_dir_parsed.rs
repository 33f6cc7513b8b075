//! Parses every frontmatter, as a catalogue needs, and prints the instructions of the named skill.

use std::collections::HashMap;
use std::env;
use std::process::ExitCode;

use include_dir::{Dir, include_dir};

static SKILLS: Dir = include_dir!("{skills}");

#[derive(serde::Deserialize)]
struct Frontmatter {
    name: String,
    description: String,
}

struct Skill {
    #[expect(dead_code, reason = "a catalogue would show it")]
    description: String,
    instructions: &'static str,
}

fn read(folder: &'static Dir) -> Option<(String, Skill)> {
    let text = folder.get_file(folder.path().join("SKILL.md"))?.contents_utf8()?;
    let (frontmatter, body) = text.strip_prefix("---\n")?.split_once("\n---\n")?;
    let Frontmatter { name, description } = yaml_serde::from_str(frontmatter).ok()?;
    Some((name, Skill { description, instructions: body.trim() }))
}

fn main() -> ExitCode {
    let skills: HashMap<String, Skill> = SKILLS.dirs().filter_map(read).collect();
    let name = env::args().nth(1).unwrap_or_default();
    let Some(skill) = skills.get(&name) else { return ExitCode::from(1) };
    println!("{}", skill.instructions);
    ExitCode::SUCCESS
}
