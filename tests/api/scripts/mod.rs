//! Scripts and the workspace, with real processes. Most run unconfined, and `again.rs` repeats those in each sandbox.

#[cfg(target_os = "linux")]
mod again;
mod answers;
mod deletion;
mod files;
mod folders;
mod governance;
#[cfg(target_os = "linux")]
mod grants;
#[cfg(target_os = "linux")]
mod guarantees;
#[cfg(target_os = "linux")]
mod hints;
mod interpreters;
#[cfg(target_os = "linux")]
mod isolation;
mod kept;
#[cfg(target_os = "linux")]
mod landlock;
#[cfg(target_os = "linux")]
mod limits;
mod processes;
#[cfg(target_os = "linux")]
mod project;
mod reloads;
mod remote;
mod running;
mod shared_folders;
#[cfg(target_os = "linux")]
mod shortages;
mod siblings;
mod trust;

use std::env;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};
use skills_runtime::{Scripts, Session, SkillBuilder, SkillRuntimeBuilder};
use tokio::time;

use crate::session::fixture::{open, runtime};
use crate::support::skill;

/// The skill `kit`, with these files.
fn kit(files: &[(&str, &str)]) -> SkillBuilder {
    files.iter().fold(skill("kit"), |skill, &(path, text)| skill.resource(path, text))
}

fn with_tools(skill: SkillBuilder, scripts: Scripts) -> SkillRuntimeBuilder {
    runtime([skill]).scripts(scripts).workspace_tools(true)
}

/// Names the sandbox that [`local`] gives.
const SANDBOX: &str = "SKILLS_TEST_SANDBOX";

fn local() -> Scripts {
    match env::var(SANDBOX).as_deref() {
        Ok("isolated") => Scripts::isolated(),
        Ok("landlock") => Scripts::landlock(),
        _ => Scripts::unconfined(),
    }
}

/// The two sandboxes, which give the same guarantees.
fn sandboxes() -> [Scripts; 2] {
    [Scripts::isolated(), Scripts::landlock()]
}

async fn session_of(files: &[(&str, &str)]) -> Session {
    open(with_tools(kit(files), local())).await
}

async fn until(what: &str, holds: impl AsyncFn() -> bool) {
    let polling = async {
        while !holds().await {
            time::sleep(Duration::from_millis(10)).await;
        }
    };
    time::timeout(Duration::from_mins(1), polling).await.unwrap_or_else(|_| panic!("never true: {what}"));
}

async fn until_made(session: &Session, path: &str) {
    until(path, async || session.workspace().read(path).await.is_ok()).await;
}

/// Moves the clock past every call's timeout, once `path` is in the workspace. So no timeout races with a start.
pub(crate) async fn time_out_once_made(session: &Session, path: &str) {
    until_made(session, path).await;
    pass_time().await;
}

/// In one step. A paused clock would stop at each of the thousands of looks that a sandbox takes at its limits.
async fn pass_time() {
    time::pause();
    time::advance(Duration::from_mins(2)).await;
    time::resume();
}

/// Through another process, since a file that this one has had open for writing cannot always be run at once.
fn write_program(path: &Path, text: &str) {
    let write = ["-c", r#"printf '%s\n' "$0" > "$1" && chmod +x "$1""#, text];
    assert!(Command::new("sh").args(write).arg(path).status().unwrap().success());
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
    let rest = answer.strip_prefix("exit code: 0\nstdout:\n").unwrap_or_else(|| panic!("{answer}"));
    rest.split_once("\nfiles made outside").map_or(rest, |(printed, _)| printed).to_owned()
}
