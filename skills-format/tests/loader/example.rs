//! Runs an example from a rule's explanation.
//!
//! An example is the fenced blocks under `## Bad` or `## Good`, taken in order in an empty folder:
//!
//! - a block after a line that is a path in backticks and a colon is that file;
//! - any other `sh` block is run;
//! - any other `rust` block is the call of the macro, which is `skills!("skills")` if there is none.
//!
//! One that shows no skill's file starts from a sound `skills/weather/SKILL.md`.
//! A `Cargo.toml` at the top with no `build.rs` beside it makes the tree untracked.

use std::fs;
use std::path::Path;
use std::process::Command;

use skills_format::{DiskTree, Level, Options, Report, Rule, Untracked, check};
use tempfile::TempDir;

const SOUND_SKILL: &str = "---\nname: weather\ndescription: Gives the forecast for a city.\n---\n";

/// Checks the example under `heading`, or gives `None` if it needs a shell that this system lacks.
pub(crate) fn run(rule: Rule, heading: &str) -> Option<Report> {
    let mut sections = rule.explanation().split("\n## ");
    let section = sections.find_map(|section| section.strip_prefix(heading));
    let pieces: Vec<&str> =
        section.unwrap_or_else(|| panic!("{rule} lacks `## {heading}`")).split("```").collect();

    let folder = TempDir::new().unwrap();
    let is_skill_file = |file: &str| file.to_lowercase().ends_with("skill.md");
    if !pieces.iter().copied().filter_map(file_named_by).any(is_skill_file) {
        write(&folder.path().join("skills/weather/SKILL.md"), SOUND_SKILL);
    }
    let (mut root, mut options) = ("skills", Options::default());
    for [prose, block] in pieces.as_chunks().0 {
        let (language, text) = block.split_once('\n').unwrap();
        match (file_named_by(prose), language) {
            (Some(file), _) => write(&folder.path().join(file), text),
            (None, "sh") if cfg!(unix) => shell(folder.path(), text),
            (None, "sh") => return None,
            (None, "rust") => (root, options) = parse_call(text),
            _ => panic!("a `{language}` block of {rule} has no path"),
        }
    }
    let has = |file| folder.path().join(file).exists();
    options.asks_git = has(".git");
    options.untracked = (has("Cargo.toml") && !has("build.rs")).then_some(Untracked::NoBuildScript);
    options.has_unused_manifest = has("skills.toml") && root == "skills";
    Some(check(&DiskTree::shown_as(&folder.path().join(root), Path::new(root)), &options))
}

fn file_named_by(prose: &str) -> Option<&str> {
    prose.trim_end().lines().last()?.strip_prefix('`')?.strip_suffix("`:")
}

fn write(file: &Path, text: &str) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
}

fn shell(folder: &Path, script: &str) {
    let status = Command::new("sh").args(["-ec", script]).current_dir(folder).status().unwrap();
    assert!(status.success(), "this failed:\n{script}");
}

/// Reads `skills!("root", option = [a, "b"], ..)`, or a lenient load.
fn parse_call(call: &str) -> (&str, Options) {
    if call.trim_end() == r#"Loader::new().lenient(true).load("skills")"# {
        return ("skills", Options { lenient: true, ..Options::default() });
    }
    let (root, rest) = call.strip_prefix("skills!(\"").and_then(|call| call.split_once('"')).unwrap();
    let mut options = Options::default();
    for (name, list) in rest.split(']').filter_map(|option| option.split_once(" = [")) {
        let values = list.split(", ").map(|value| value.trim_matches('"').to_owned());
        match name.trim_start_matches(", ") {
            "exclude" => options.exclude.extend(values),
            "tools" => options.tools = Some(values.collect()),
            "guardrails" => options.guardrails = Some(values.collect()),
            "allow" => options.levels.extend(values.map(|value| (Level::Allow, value))),
            "warn" => options.levels.extend(values.map(|value| (Level::Warn, value))),
            other => panic!("examples cannot use the option `{other}`"),
        }
    }
    (root, options)
}
