//! Has Python and Node parse a skill's files, with their own parsers.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde_json::{Value, json};
use skills_format::interpreter::extension;
use skills_format::manifest::declarations::may_declare;
use skills_format::path;
use skills_format::text::{BYTE_ORDER_MARK, plain_text};
use skills_runtime::{Resource, Skill};

use super::{Import, node_scripts, programs, python_scripts};
use crate::files;

/// What `read.py` and `read.cjs` print.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Reading {
    pub(super) imports: Vec<Import>,
    /// Words that may be the names of programs to start.
    pub(super) commands: Vec<String>,
    /// Each script that could not be parsed, and why.
    pub(super) unparsed: Vec<(String, String)>,
    /// Each `requirements.txt`, and each file that one includes.
    pub(super) lists: BTreeMap<String, List>,
}

#[derive(Deserialize)]
pub(super) struct List {
    pub(super) requirements: Vec<String>,
    /// The lines that are options, or that include what is not in the skill.
    pub(super) others: Vec<String>,
}

pub(super) fn python(skill: &Skill) -> Result<Reading> {
    let is_list = |file: &&str| path::file_name(file) == "requirements.txt" && may_declare(file, false);
    let lists: Vec<&str> = skill.resources().map(Resource::path).filter(is_list).collect();
    let scripts = texts(python_scripts(skill));
    if scripts.is_empty() && lists.is_empty() {
        return Ok(Reading::default());
    }
    let may_be_list =
        |file: &&Resource| !lists.is_empty() && matches!(&*extension(file.path()), "txt" | "in");
    let list_texts: BTreeMap<_, _> =
        skill.resources().filter(may_be_list).map(|file| (file.path(), plain_text(file.bytes()))).collect();
    let input = json!({"scripts": scripts, "lists": lists, "texts": list_texts});
    // `-I` keeps the current folder, which may be a skill's, off Python's path.
    read(&["python3", "python"], &["-I", "-c", include_str!("read.py")], &input)
}

pub(super) fn javascript(skill: &Skill) -> Result<Reading> {
    let scripts = texts(node_scripts(skill));
    if scripts.is_empty() {
        return Ok(Reading::default());
    }
    read(&["node"], &["--expose-internals", "--no-warnings", "-e", include_str!("read.cjs")], &json!(scripts))
}

/// The text of each file, by its path.
pub(crate) fn texts<'a>(files: impl Iterator<Item = &'a Resource>) -> BTreeMap<&'a str, String> {
    let text = |file: &Resource| {
        String::from_utf8_lossy(file.bytes()).trim_start_matches(BYTE_ORDER_MARK).to_owned()
    };
    files.map(|file| (file.path(), text(file))).collect()
}

fn read(names: &[&str], args: &[&str], input: &Value) -> Result<Reading> {
    let (name, found) = (names[0], names.iter().find_map(|name| which::which(name).ok()));
    let program =
        found.with_context(|| format!("it takes `{name}` to read the scripts: {}", programs::cure(name)))?;
    let input = files::as_input(&input.to_string())?;
    // A version manager, and Node itself, would take settings from the current folder.
    let empty = tempfile::tempdir()?;
    let output = Command::new(&program).args(args).current_dir(&empty).stdin(input).output()?;
    serde_json::from_slice(&output.stdout).map_err(|_| {
        let complaint = String::from_utf8_lossy(&output.stderr);
        let cause = complaint.lines().last().map_or_else(|| output.status.to_string(), str::to_owned);
        anyhow!("`{}` cannot read the scripts: {cause}", program.display())
    })
}
