//! `cargo skills bundle`, and the executable that it writes.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::project::{Project, Run, each, mixed};
use crate::serve::Server;

fn tea() -> Project {
    let source =
        "---\nname: tea\ndescription: Brew tea.\ngovernance:\n  timeout: 5s\n---\nBoil $ARGUMENTS.\n";
    Project::new().file("skills/tea/SKILL.md", source).file("skills/tea/kinds.txt", "green")
}

fn bundled(project: &Project, arguments: &[&str]) -> Command {
    let mut command = project.program(project.path("out/brewer").to_str().unwrap());
    command.args(arguments);
    command
}

#[test]
fn a_bundle_serves_its_skills_without_their_folder() {
    let project = tea();
    project.run(&["bundle", "skills", "-o", "out/brewer"]).exits(0).remarks("Bundled 1 skill");
    let source = project.read("skills/tea/SKILL.md");
    fs::remove_dir_all(project.path("skills")).unwrap();

    let printed = |flag| Run::of(&mut bundled(&project, &[flag])).exits(0).stdout;
    assert_eq!(printed("--list"), "NAME  DESCRIPTION\ntea   Brew tea.\n");
    assert!(printed("--version").starts_with(concat!("brewer ", env!("CARGO_PKG_VERSION"))));
    assert!(printed("--help").contains("--sandbox") && !printed("--help").contains("--watch"));

    let mut server = Server::start(&mut bundled(&project, &[]));
    for (path, content) in [("SKILL.md", source.as_str()), ("kinds.txt", "green")] {
        let file = server.ask("resources/read", json!({"uri": format!("skill://tea/{path}")}));
        assert_eq!(each(&file["contents"], "text"), [content]);
    }
    let prompt = server.ask("prompts/get", json!({"name": "tea", "arguments": {"arguments": "water"}}));
    assert!(prompt["messages"][0]["content"]["text"].as_str().unwrap().starts_with("Boil water."));
    assert_eq!(server.hang_up(), Some(0));
}

#[test]
fn the_same_skills_give_the_same_bytes_from_a_folder_or_a_manifest() {
    let (first, second) = (tea(), tea().file("skills.toml", "[sources.own]\npath = \"skills\"\n"));
    first.run(&["bundle", "skills", "-o", "a"]).exits(0);
    second.run(&["bundle", "skills", "-o", "b"]).exits(0);
    assert!(fs::read(first.path("a")).unwrap() == fs::read(second.path("b")).unwrap());

    second.run(&["bundle", "skills.toml", "-o", "out/brewer"]).exits(0);
    assert!(Run::of(&mut bundled(&second, &["--list"])).exits(0).stdout.contains("Brew tea."));
}

#[test]
fn it_refuses_what_check_refuses_and_writes_nothing() {
    let project = mixed();
    project.run(&["bundle", "-o", "a"]).exits(1).remarks("--allow name-mismatch@wether");
    project.run(&["bundle", "missing", "-o", "a"]).exits(1).remarks("[no-skills]");
    assert!(!project.path("a").exists());
    tea().run(&["bundle", "-o", "skills"]).exits(2).remarks("cannot write `skills`: it is a folder");
    tea().run(&["bundle", "-o", "skills/tea/out/a"]).exits(2).remarks("is in the skill `tea`");
}

#[test]
#[cfg(target_os = "linux")]
fn a_damaged_bundle_says_so() {
    let project = tea();
    project.run(&["bundle", "-o", "out/brewer"]).exits(0);
    // Other programs change the file: a child of another test could inherit our descriptor, and keep it from running.
    let size = fs::metadata(project.path("out/brewer")).unwrap().len();
    for (damage, cause) in [
        (
            format!("printf x | dd of=out/brewer bs=1 conv=notrunc seek={}", size - 22),
            "do not match their checksum",
        ),
        ("truncate --size -100 out/brewer".to_owned(), "its end is missing"),
    ] {
        Run::of(project.program("sh").args(["-c", &damage])).exits(0);
        Run::of(&mut bundled(&project, &["--list"]))
            .exits(2)
            .remarks("this bundle is damaged")
            .remarks(cause);
    }
}

#[test]
#[ignore = "needs bubblewrap, LibreOffice, Poppler and the Python client from .ci/tools"]
fn the_python_client_has_a_sheet_recalculated_by_a_bundle_alone_in_its_folder() {
    let (project, repository) = (Project::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    project.run(&["bundle", &format!("{repository}/examples/documents/skills"), "-o", "office"]).exits(0);
    let mut client = project.program(&format!("{repository}/target/tools/python/bin/python"));
    client
        .arg(format!("{repository}/examples/mcp-server/tests/bundle_client.py"))
        .arg(project.path("office"));
    // The client tries the stateless revision first, and falls back.
    assert_eq!(Run::of(&mut client).exits(0).stdout.trim(), "2025-11-25");
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 1, "the server left a file behind");
}

#[test]
fn it_replaces_no_other_file() {
    for text in ["", "MINE", "A text that is long enough, and ends in skills!\n"] {
        let project = tea().file("notes.txt", text);
        project.run(&["bundle", "-o", "notes.txt"]).exits(2).remarks("not an intact bundle");
        assert_eq!(project.read("notes.txt"), text);
    }
}

#[test]
#[cfg(unix)]
fn an_earlier_bundle_is_replaced_and_keeps_its_mode_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = tea();
    project.run(&["bundle", "-o", "out/brewer"]).exits(0);
    fs::set_permissions(project.path("out/brewer"), PermissionsExt::from_mode(0o500)).unwrap();
    symlink("out/brewer", project.path("link")).unwrap();

    let project = project.skill("coffee", "Brew coffee.", "");
    project.run(&["bundle", "-o", "link"]).exits(0);
    assert_eq!(fs::metadata(project.path("out/brewer")).unwrap().permissions().mode() & 0o777, 0o500);
    assert!(Run::of(&mut bundled(&project, &["--list"])).exits(0).stdout.contains("coffee"));
}
