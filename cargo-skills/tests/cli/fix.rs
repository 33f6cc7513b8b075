//! `check --fix`: what it repairs, and all that it leaves alone.

use std::fs;

use crate::project::{Project, each};

const FILE: &str = "skills/pdf-forms/SKILL.md";

/// Frontmatter before and after.
const REPAIRS: [(&str, &str); 7] = [
    ("name: PDF Forms\ndescription: Fill in.", "name: pdf-forms\ndescription: Fill in."),
    ("name: 'pdf_forms' # id\ndescription: Fill in.", "name: 'pdf-forms' # id\ndescription: Fill in."),
    ("description: Fill in.", "name: pdf-forms\ndescription: Fill in."),
    ("name:pdf-forms\ndescription: Fill in.", "name: pdf-forms\ndescription: Fill in."),
    ("name: pdf-forms\ndescripton: 填表", "name: pdf-forms\ndescription: 填表"),
    (
        "name: pdf-forms\ndescription: Use when: \"é\" or C:\\x  ",
        "name: pdf-forms\ndescription: \"Use when: \\\"é\\\" or C:\\\\x\"  ",
    ),
    (
        "# Ours.\nName: PDF_Forms\n\ndescription: Use when: asked\nallowed_tools:   Read\nx:   [1,2]",
        "# Ours.\nname: pdf-forms\n\ndescription: \"Use when: asked\"\nallowed-tools:   Read\nx:   [1,2]",
    ),
];

/// Frontmatter whose author could have meant more than one thing.
const DOUBTS: [&str; 11] = [
    "name: pdf-form\ndescription: Fill in.",
    "name: pdf-forms\ndescription: Fill in # or sign",
    "name: pdf-forms\ndescription: Use when: asked # or told",
    "name: pdf-forms\ndescription: Use when: asked\n  or told",
    "name: pdf-forms\ndescription: Fill in.\ndescripton: Sign.",
    "name: pdf-forms\ndescription: Fill in.\ntgas: 4",
    "name: pdf-forms\ndescription: Fill in.\nmetadata: team: docs",
    "name: pdf-forms\ntags: [a,\ndescription: Fill in.",
    "&root\n&key : x\ndescription: Fill in.",
    "{\"\\x61\": x, description: Fill in.}",
    "{ # ---\ndescription: Fill in.}",
];

/// One file as several editors would save it, with a body that a careless rewrite would tidy.
fn savings(frontmatter: &str) -> [String; 4] {
    let plain = format!("---\n{frontmatter}\n--- \n\nname: PDF Forms \t\n\n\nThe end");
    let crlf = plain.replace('\n', "\r\n");
    [format!("\u{feff}{crlf}"), format!("\u{feff}\n{plain}\r\n"), crlf, plain]
}

#[test]
fn a_repair_changes_nothing_else_and_is_made_once() {
    for (before, after) in REPAIRS {
        for (before, after) in savings(before).into_iter().zip(savings(after)) {
            let project = Project::new().file(FILE, &before);
            project.run(&["check", "--fix"]).exits(0).remarks("Fixed skills/pdf-forms/SKILL.md: [");
            assert_eq!(project.read(FILE), after);

            assert_eq!(project.run(&["check", "--fix"]).exits(0).stderr, "");
            assert_eq!(project.read(FILE), after);
            assert_eq!(fs::read_dir(project.path("skills/pdf-forms")).unwrap().count(), 1);
        }
    }
}

#[test]
fn a_doubtful_repair_is_left_to_the_author() {
    for source in DOUBTS.into_iter().flat_map(savings) {
        let project = Project::new().file(FILE, &source);
        let run = project.run(&["check", "--fix", "--format", "json"]);
        assert_ne!(each(&run.json()["diagnostics"], "rule").len(), 0, "{source:?}");
        assert_eq!((run.stderr, project.read(FILE)), (String::new(), source));
    }
}

const MISNAMED: &str = "---\nname: PDF Forms\ndescription: Fill in.\n---\n";

#[test]
fn nothing_is_written_unless_asked_for() {
    let project = Project::new().file(FILE, MISNAMED);
    assert!(project.run(&["check"]).exits(1).stdout.ends_with("; `--fix` repairs 2\n"));
    project.run(&["check", "--fix", "--allow", "name-format", "--allow", "name-mismatch"]).exits(0);
    project.run(&["check", "--fix", "--allow", "name-frmat"]).exits(1).remarks("nothing is repaired");
    assert_eq!(project.read(FILE), MISNAMED);
}

#[test]
fn what_is_left_is_reported() {
    let project = Project::new().file(FILE, &format!("{MISNAMED}See [this](gone.md)."));
    let report = project.run(&["check", "--fix", "--format", "json"]).exits(1).json();
    assert_eq!(each(&report["diagnostics"], "rule"), ["broken-link"]);
}

#[cfg(unix)]
#[test]
fn permissions_are_kept_and_obeyed() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::new().file(FILE, MISNAMED);
    let set_mode = |mode| fs::set_permissions(project.path(FILE), fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0o444);
    project.run(&["check", "--fix"]).exits(1).remarks("it is read-only");
    assert_eq!(project.read(FILE), MISNAMED);

    set_mode(0o664);
    project.run(&["check", "--fix"]).exits(0);
    assert_eq!(fs::metadata(project.path(FILE)).unwrap().permissions().mode() & 0o777, 0o664);
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_not_edited() {
    let project = Project::new().file("skills/shared.md", MISNAMED).file("skills/pdf-forms/notes.md", "");
    std::os::unix::fs::symlink("../shared.md", project.path(FILE)).unwrap();
    project.run(&["check", "--fix"]).exits(1).remarks("symbolic link");
    assert!(project.path(FILE).is_symlink());
    assert_eq!(project.read(FILE), MISNAMED);
}

#[test]
fn a_skill_that_codex_hides_is_hidden() {
    let project = Project::new().skill("a", "Deploy.", "Go.");
    let project = project.file("skills/a/agents/openai.yaml", "policy: {allow_implicit_invocation: false}");
    project.run(&["check", "--fix"]).exits(0).remarks("skills/a/SKILL.md: [invocation-mismatch]");
    let repaired = "---\nname: a\ndescription: Deploy.\ndisable-model-invocation: true\n---\nGo.\n";
    assert_eq!(project.read("skills/a/SKILL.md"), repaired);
}

#[test]
fn lenient_reading_changes_no_file_unless_asked_to_fix() {
    let project = Project::new().skill("a", "Use when: asked", "");
    let saved = project.read("skills/a/SKILL.md");
    assert!(project.run(&["check", "--lenient"]).exits(0).stdout.starts_with("warning: [repaired]"));
    assert!(
        project.run(&["list", "--lenient"]).exits(0).remarks("[repaired]").stdout.contains("Use when: asked")
    );
    assert_eq!(project.read("skills/a/SKILL.md"), saved);

    project.run(&["check", "--lenient", "--fix"]).exits(0).remarks("Fixed");
    project.run(&["check"]).exits(0);
}
