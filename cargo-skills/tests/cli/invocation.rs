//! The ways to call the command, right and wrong.

use std::path::Path;

use crate::project::{BINARY, Project, Run, mixed};

#[test]
fn cargo_runs_it_as_a_subcommand() {
    let project = mixed();
    let mut cargo = project.program(env!("CARGO"));
    // Cargo would prefer a copy that is installed in its home.
    cargo.env("CARGO_HOME", project.path("home")).env("PATH", Path::new(BINARY).parent().unwrap());
    assert_eq!(
        Run::of(cargo.args(["skills", "check", "skills"])),
        project.run(&["check", "skills"]).exits(1)
    );
}

#[test]
fn the_path_is_skills_or_else_the_current_folder() {
    let source = "---\nname: a\ndescription: b\n---\n";
    let project = Project::new().file("plugins/a/SKILL.md", source);
    assert_eq!(project.run(&["list", "--format=json"]).json()[0]["path"], "./plugins/a/SKILL.md");

    let project = project.file("skills/a/SKILL.md", source);
    assert_eq!(project.run(&["list", "--format=json"]).json()[0]["path"], "skills/a/SKILL.md");
    Run::of(project.command(&["check"]).current_dir(project.path("skills/a"))).exits(0);
}

#[test]
fn a_wrong_call_exits_with_2_and_no_answer() {
    let project = mixed();
    let calls: [&[&str]; 7] = [
        &[],
        &["skills"],
        &["chek"],
        &["check", "--format", "xml"],
        &["check", "skills", "more"],
        &["search", "skills"],
        &["search", "skills", "rain", "--limit", "0"],
    ];
    for call in calls {
        assert_eq!(project.run(call).exits(2).remarks("--help").stdout, "", "{call:?}");
    }
}

#[test]
fn a_path_without_skills_is_an_error_for_every_command() {
    let project = Project::new().file("empty/README.md", "");
    for path in ["missing", "empty", "empty/README.md"] {
        assert!(project.run(&["check", path]).exits(1).stdout.contains("[no-skills]"));
        project.run(&["list", path]).exits(1).remarks("error: [no-skills]");
        project.run(&["search", path, "rain"]).exits(1).remarks("error: [no-skills]");
    }
}

#[test]
fn help_and_version_are_answers() {
    let project = Project::new();
    assert!(project.run(&["check", "--help"]).exits(0).stdout.contains("Usage: cargo skills check"));
    let version = project.run(&["skills", "--version"]).exits(0).stdout;
    assert_eq!(version.trim_end(), concat!("cargo-skills ", env!("CARGO_PKG_VERSION")));
}
