//! `new`.

use std::fs;

use expect_test::expect;

use crate::project::{Project, Run, mixed};

const MANIFEST: &str = "[package]\nname = \"agent\"\n";

#[test]
fn a_new_skill_passes_the_strictest_check() {
    let project = Project::new();
    for name in ["release-notes", "天气", "007", "null"] {
        project.run(&["new", name]).exits(0).remarks("Created skills");
    }
    let run = project.run(&["check", "--deny", "non-portable-field"]).exits(0);
    assert_eq!(run.stdout, "Checked 4 skills in `skills`: 0 errors, 0 warnings\n");
    expect![[r#"
        ---
        name: "release-notes"
        description: "Say what this skill does and when to use it. A model chooses by this text alone."
        ---
        Write the steps that the model should follow.

        Keep them short. Put detail in files under `references/` and programs under `scripts/`, and link to them here.
    "#]].assert_eq(&project.read("skills/release-notes/SKILL.md"));
}

#[test]
fn a_description_stays_text() {
    let project = Project::new();
    let description = "Use when: \"asked\" #1\n---\nname: other";
    project.run(&["new", "a", "--in", "deep/er", "--description", description]).exits(0);
    assert_eq!(project.run(&["list", "deep", "--format", "json"]).json()[0]["description"], description);
}

#[test]
fn a_refusal_writes_nothing() {
    let project = mixed().file("skills/office/pdf/SKILL.md", "---\nname: pdf\ndescription: b\n---\n");
    let before = project.run(&["list", ".", "--format", "json"]);
    let long = "x".repeat(1025);
    let cases: [(&[&str], &str); 9] = [
        (&["Release Notes"], "try `release-notes`"),
        (&["../outside"], "give the folder with `--in`"),
        (&["billing"], "already exists"),
        (&["pdf"], "already has a skill named `pdf`"),
        (&["a", "--in", "skills/billing"], "cannot hold another"),
        (&["a", "--in", "skills/billing/more"], "cannot hold another"),
        (&["a", "--description", " "], "description"),
        (&["a", "--description", &long], "description"),
        (&["a", "--build-script"], "needs a crate"),
    ];
    for (arguments, reason) in cases {
        project.run(&[&["new"], arguments].concat()).exits(2).remarks(reason);
    }
    assert_eq!(project.run(&["list", ".", "--format", "json"]), before);
    assert_eq!(fs::read_dir(project.path("skills")).unwrap().count(), 4);
}

#[test]
fn a_build_script_packs_the_tree_from_its_crate() {
    let project = Project::new().file("agent/Cargo.toml", MANIFEST);
    project.run(&["new", "a", "--in", "agent/assets/skills", "--build-script"]).exits(0);
    expect![[r#"
        //! Checks and packs the skills whenever they change.

        fn main() {
            skills_build::pack("assets/skills");
        }
    "#]]
    .assert_eq(&project.read("agent/build.rs"));

    let again = project.run(&["new", "b", "--in", "agent/assets/skills", "--build-script"]).exits(0);
    assert!(!again.stderr.contains("build.rs") && !again.stderr.contains("Cargo.toml"), "{again:?}");
    let dependency = format!("[build-dependencies]\nskills-build = \"{}\"\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(project.read("agent/Cargo.toml"), format!("{MANIFEST}\n{dependency}"));
}

#[test]
fn skills_build_comes_from_where_the_runtime_does() {
    let workspace = "[workspace.dependencies]\nskills-runtime.path = 'clone/skills-runtime'\n";
    for (shared, runtime, build) in [
        ("", "skills-runtime = '0.7'", r#""0.7""#),
        ("", "rt = { package = 'skills-runtime', git = 'u', tag = 't' }", r#"{ git = "u", tag = "t" }"#),
        (
            "",
            "skills-runtime = { path = '/c/skills-runtime/', features = [] }",
            r#"{ path = "/c/skills-build" }"#,
        ),
        ("", "skills-runtime.workspace = true", r#"{ path = "../clone/skills-build" }"#),
        ("skills-build = '1'", "skills-runtime.workspace = true", "{ workspace = true }"),
    ] {
        for line_end in ["\n", "\r\n"] {
            let manifest = format!("{MANIFEST}\n# Kept.\n[dependencies]\n{runtime}  # As typed.\n");
            let project = Project::new()
                .file("Cargo.toml", &format!("{workspace}{shared}"))
                .file("agent/Cargo.toml", &manifest.replace('\n', line_end));
            project.run(&["new", "a", "--in", "agent/skills", "--build-script"]).exits(0);
            let expected = format!("{manifest}\n[build-dependencies]\nskills-build = {build}\n");
            assert_eq!(project.read("agent/Cargo.toml"), expected.replace('\n', line_end));
        }
    }
}

#[test]
fn an_existing_build_script_is_left_to_its_author() {
    let script = "fn main() {}\n";
    let project = Project::new()
        .file("Cargo.toml", &format!("{MANIFEST}build = \"make.rs\"\n"))
        .file("make.rs", script);
    let statement = r#"skills_build::pack("skills");"#;
    project.run(&["new", "a", "--build-script"]).exits(0).remarks(statement);
    assert_eq!(project.read("make.rs"), script);
    assert!(!project.path("build.rs").exists());
}

#[test]
fn a_skill_that_the_manifest_above_would_miss_is_named() {
    let project = Project::new().file("skills.toml", "[sources.own]\npath = 'skills'\n").file("app/a", "");
    let new =
        |arguments: &[&str]| Run::of(project.command(arguments).current_dir(project.path("app"))).exits(0);
    new(&["new", "tea"])
        .remarks("no source in `skills.toml` has this skill")
        .remarks(r#"`path = "app/skills"`"#);
    assert!(!new(&["new", "coffee", "--in", "../skills"]).stderr.contains("warning"));
}
