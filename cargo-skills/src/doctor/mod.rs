//! `cargo skills doctor`.

mod interpreters;
mod python;
mod requirements;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use skills_format::{Scope, printable};
use skills_runtime::{BuildError, Scripts, Skill, SkillRuntime, SkillSet};

use self::interpreters::Interpreters;
use self::python::Python;
use self::requirements::Requirements;
use crate::output::{self, BOLD, counted};
use crate::tree::TreeArgs;
use crate::{Outcome, caveats};

/// Say which sandboxes work here, and which interpreters and Python packages the skills lack, running none of their code
#[derive(Debug, Args)]
pub(crate) struct Doctor {
    #[command(flatten)]
    tree: TreeArgs,

    /// Assume that files with this extension run with this program, as in `py=.venv/bin/python`
    #[arg(long, value_name = "EXT=PATH", value_parser = crate::serve::extension_and_program)]
    interpreter: Vec<(String, PathBuf)>,
}

/// Something that a skill needs and does not have.
struct Lack {
    problem: String,
    /// A command if there is one, and else advice.
    cure: String,
}

impl Doctor {
    pub(crate) fn run(self) -> Result<Outcome> {
        let mut text = format!("{BOLD}Sandboxes{BOLD:#}\n");
        for (name, scripts) in [("isolated", Scripts::isolated()), ("landlock", Scripts::landlock())] {
            writeln!(text, "  {name}: {}", printable(&sandbox_status(scripts)))?;
        }
        output::answer(&text)?;

        let (set, diagnostics) = self.tree.tolerant().load(Scope::Whole);
        if let Outcome::Errors = caveats::report(&diagnostics, set.len()) {
            return Ok(Outcome::Errors);
        }
        let interpreters = Interpreters::new(self.interpreter.into_iter().collect::<BTreeMap<_, _>>());
        let declared: Vec<Requirements> = set.iter().map(Requirements::of).collect();
        let needs_python =
            declared.iter().any(|own| !own.packages.is_empty()) || set.iter().any(interpreters::uses_python);
        let python = needs_python.then(|| Python::ask(interpreters.python(), &declared));

        let (mut text, mut lacking) = (format!("{BOLD}Skills{BOLD:#}\n"), 0);
        for (skill, declared) in set.iter().zip(&declared) {
            let lacks = lacks(skill, declared, &interpreters, python.as_ref());
            lacking += usize::from(!lacks.is_empty());
            writeln!(text, "  {}:{}", printable(skill.name()), if lacks.is_empty() { " ok" } else { "" })?;
            for Lack { problem, cure } in lacks {
                writeln!(text, "    {}\n      {}", printable(&problem), printable(&cure))?;
            }
            for remark in &declared.unread {
                output::warning(&format!("{}: {remark}", skill.name()));
            }
        }
        output::answer(&format!(
            "{text}\n{}, {lacking} with something missing",
            counted(set.len(), "skill")
        ))?;
        let python = python.and_then(Result::ok);
        for package in python.iter().flat_map(|python| &python.unknown) {
            output::warning(&format!(
                "`{package}` is not installed; without `pip` or `packaging`, this Python cannot tell if it is needed"
            ));
        }
        for note in interpreters.out_of_reach(&set, python.as_ref().map(Python::path)) {
            output::note(&note);
        }
        Ok(if lacking == 0 { Outcome::Success } else { Outcome::Errors })
    }
}

fn sandbox_status(scripts: Scripts) -> String {
    match SkillRuntime::builder(&SkillSet::default()).scripts(scripts).build() {
        Ok(_) => "works".to_owned(),
        Err(BuildError::SandboxUnavailable(reason)) => format!("unavailable: {reason}"),
        Err(error) => format!("unavailable: {error}"),
    }
}

fn lacks(
    skill: &Skill,
    declared: &Requirements,
    interpreters: &Interpreters,
    python: Option<&Result<Python, String>>,
) -> Vec<Lack> {
    let mut lacks = interpreters.missing(skill);
    match python {
        Some(Ok(python)) => lacks.extend(python.missing(&declared.packages)),
        Some(Err(problem)) if !declared.packages.is_empty() || interpreters::uses_python(skill) => {
            let cure = interpreters::install_command("python3");
            // If there is no Python at all, that has been said.
            if lacks.iter().all(|lack| lack.cure != cure) {
                lacks.push(Lack { problem: problem.clone(), cure });
            }
            lacks.extend(python::unchecked(&declared.packages));
        }
        _ => {}
    }
    lacks
}
