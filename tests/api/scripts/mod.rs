//! Scripts and the workspace, with real processes. Those that need only a shell run unconfined.

mod deletion;
mod files;
mod governance;
mod interpreters;
mod processes;
mod remote;
mod running;
#[cfg(target_os = "linux")]
mod sandbox;

use serde_json::{Value, json};
use skills_runtime::{Scripts, Session, SkillBuilder, SkillRuntimeBuilder};

use crate::session::fixture::{open, runtime};
use crate::support::skill;

/// The skill `kit`, with these files.
fn kit(files: &[(&str, &str)]) -> SkillBuilder {
    files.iter().fold(skill("kit"), |skill, &(path, text)| skill.resource(path, text))
}

fn with_tools(skill: SkillBuilder, scripts: Scripts) -> SkillRuntimeBuilder {
    runtime([skill]).scripts(scripts).workspace_tools(true)
}

async fn unconfined(files: &[(&str, &str)]) -> Session {
    open(with_tools(kit(files), Scripts::unconfined())).await
}

const RUN: &str = "run_skill_script";

/// The arguments that run a script of `kit`.
fn script(path: &str, args: &[&str]) -> Value {
    json!({"name": "kit", "path": path, "args": args})
}

fn command(line: &str) -> Value {
    json!({"command": line})
}

/// The output of a program that succeeded and wrote no errors.
#[track_caller]
fn stdout(answer: &str) -> String {
    assert!(!answer.contains("\nstderr:"), "{answer}");
    answer.strip_prefix("exit code: 0\nstdout:\n").unwrap_or_else(|| panic!("{answer}")).to_owned()
}
