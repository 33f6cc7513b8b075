//! Checks the commands in skills against a program's command line.
//!
//! `markdown` finds the code in a file, `script` splits it into statements, `shell` parses each into commands, and
//! `walk` follows a command's words through clap's tree. Each step passes over what it cannot be sure of.

mod finding;
mod markdown;
mod placeholders;
mod program;
mod script;
mod shell;
mod snippet;
mod tree;
mod values;
mod walk;
mod word;

use std::path::Path;

use clap::Command;
use skills_runtime::{Skill, SkillSet};

pub use self::finding::{CheckError, Finding};
use self::program::Program;

/// Checks that each use of `command` in `skills` names only subcommands, flags and enumerated values that exist.
///
/// It reads the shell fences and code spans of every Markdown file, and runs no command. A missing argument is not a
/// finding, and neither is anything that a variable or a placeholder such as `<file>` makes uncertain. The comment
/// `<!-- skills:ignore -->` spares the next block.
///
/// The program is recognised by the name of `command`, or by its `bin_name`, which may be several words.
///
/// # Errors
/// If a skill names something that `command` does not have. The error lists every finding in both its `Display`
/// and its `Debug` form, so a test can simply `unwrap` the result.
///
/// # Panics
/// In a debug build, if clap's own assertions find `command` malformed.
pub fn check(skills: &SkillSet, command: Command) -> Result<(), CheckError> {
    let program = Program::new(command);
    let mut findings = Vec::new();
    for skill in skills {
        for (path, text) in markdown_files(skill) {
            let text = text.trim_start_matches('\u{feff}');
            let commands = markdown::code(text).into_iter().flat_map(script::commands);
            let mut mistakes: Vec<_> = commands.flat_map(|words| walk::mistakes(&program, &words)).collect();
            mistakes.sort_by_key(|mistake| mistake.offset);
            let path = format!("{}/{path}", skill.name());
            findings.extend(mistakes.into_iter().map(|mistake| Finding::new(&path, text, mistake)));
        }
    }
    if findings.is_empty() { Ok(()) } else { Err(CheckError(findings)) }
}

/// The path and text of each Markdown file of `skill`.
fn markdown_files(skill: &Skill) -> impl Iterator<Item = (&str, &str)> {
    let is_markdown = |path: &str| {
        let extension = Path::new(path).extension().unwrap_or_default();
        ["md", "markdown", "mdx"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    let resources = skill.resources().filter(move |file| is_markdown(file.path()));
    [("SKILL.md", skill.source())]
        .into_iter()
        .chain(resources.filter_map(|file| Some((file.path(), file.text()?))))
}
