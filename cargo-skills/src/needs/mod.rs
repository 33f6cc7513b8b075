//! What `sync` and `doctor` learn of a skill's needs from its files, none of which is run.
//!
//! A [`Survey`] has what the skill declares and what its scripts use. [`propose`] names a package for what is used and
//! not provided, and [`resolve`] chooses versions.

mod declared;
mod names;
pub(crate) mod programs;
pub(crate) mod propose;
mod readers;
pub(crate) mod resolve;
mod used;

use std::collections::BTreeSet;

use anyhow::Result;
use skills_format::interpreter::Interpreter;
use skills_format::manifest::declarations::is_sample;
use skills_format::needs::Synced;
use skills_format::path;
use skills_runtime::__private::{Environments, Installed};
use skills_runtime::{Resource, Skill, SkillSet};

pub(crate) use self::declared::Declared;
pub(crate) use self::readers::texts;
pub(crate) use self::used::Import;
use crate::output;

pub(crate) struct Survey {
    pub(crate) declared: Declared,
    /// The imports of Python scripts, less those of the standard library and of the skill's own modules.
    pub(crate) python: Vec<Import>,
    /// The same for JavaScript and TypeScript.
    pub(crate) npm: Vec<Import>,
    /// The well-known programs that the scripts call.
    pub(crate) programs: BTreeSet<&'static str>,
    /// Each script that could not be parsed, and why.
    pub(crate) unparsed: Vec<(String, String)>,
}

impl Survey {
    /// Fails if the interpreter whose parser it takes is missing.
    pub(crate) fn of(skill: &Skill) -> Result<Self> {
        let (python, node) = (readers::python(skill)?, readers::javascript(skill)?);
        let declared = Declared::of(skill, &python.lists);
        let imports = used::python(skill, python.imports);
        Ok(Self {
            programs: programs::called(skill, &python.commands, &imports, &declared.python),
            declared,
            python: imports,
            npm: used::npm(node.imports),
            unparsed: [python.unparsed, node.unparsed].concat(),
        })
    }
}

/// Runs `step` for each skill, and shows its errors. Gives the names of the skills for which it failed.
pub(crate) fn try_each(skills: &SkillSet, mut step: impl FnMut(&Skill) -> Result<()>) -> Vec<String> {
    let mut failed = Vec::new();
    for skill in skills {
        if let Err(error) = step(skill) {
            output::error(&format!("`{}`: {error:#}", skill.name()));
            failed.push(skill.name().to_owned());
        }
    }
    failed
}

/// Installs the locked packages of the skill `name`, and says so unless they are there already.
pub(crate) fn install(name: &str, synced: &Synced, environments: &Environments) -> Result<Installed> {
    let installed = environments.installed(synced);
    if !installed.is_partial {
        return Ok(installed);
    }
    output::status("Installing", &format!("the packages of `{name}`"));
    Ok(environments.install(synced)?)
}

/// The files of `skill` that are there to be run, with what runs each.
pub(crate) fn scripts(skill: &Skill) -> impl Iterator<Item = (&Resource, Interpreter<'_>)> {
    let is_run = |file: &&Resource| {
        let name = path::file_name(file.path());
        let is_test = name.starts_with("test_")
            || ["_test.", ".test.", ".spec.", "conftest."].iter().any(|part| name.contains(part));
        !is_sample(file.path()) && !is_test && !name.ends_with(".d.ts")
    };
    skill
        .resources()
        .filter(is_run)
        .filter_map(|file| Some((file, Interpreter::of(file.path(), file.bytes())?)))
}

pub(crate) fn python_scripts(skill: &Skill) -> impl Iterator<Item = &Resource> {
    scripts(skill).filter(|(_, interpreter)| interpreter.is_python()).map(|(file, _)| file)
}

fn node_scripts(skill: &Skill) -> impl Iterator<Item = &Resource> {
    let is_node = |program: &&str| ["node", "bun"].contains(&path::file_name(program));
    scripts(skill)
        .filter(move |(_, interpreter)| interpreter.programs.iter().any(is_node))
        .map(|(file, _)| file)
}
