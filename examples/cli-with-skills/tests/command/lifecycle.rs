//! Installing, upgrading and removing.

use std::fs;

use expect_test::expect;

use crate::machine::Machine;

const FOLDER: &str = "project/.claude/skills";

fn machine() -> Machine {
    Machine::with(&["home/.claude"])
}

#[test]
fn install_then_uninstall() {
    let machine = machine();
    expect![[r"
        $ skills status
        missing  /project/.claude/skills/tally
        exit 1
        $ skills install --dry-run
        would be created  /project/.claude/skills/tally
        exit 0
        $ skills uninstall
        not installed  /project/.claude/skills/tally
        exit 0
    "]]
    .assert_eq(&machine.run(&["skills status", "skills install --dry-run", "skills uninstall"]));
    assert!(!machine.path("project/.claude").exists());
    expect![[r#"
        $ skills install
        created  /project/.claude/skills/tally
        exit 0
        $ skills install
        unchanged  /project/.claude/skills/tally
        exit 0
        $ skills status
        current  /project/.claude/skills/tally
        exit 0
        $ skills uninstall --dry-run
        would be removed  /project/.claude/skills/tally
        exit 0
        $ skills uninstall --format json
        [{"agents":["claude-code"],"name":"tally","outcome":"removed","path":"/project/.claude/skills/tally","state":"current"}]
        exit 0
    "#]].assert_eq(&machine.run(&[
        "skills install",
        "skills install",
        "skills status",
        "skills uninstall --dry-run",
        "skills uninstall --format json",
    ]));
    assert_eq!(fs::read_dir(machine.path(FOLDER)).unwrap().count(), 0);
}

#[test]
fn an_upgrade_is_announced_and_removes_retired_skills() {
    let machine = machine();
    machine.install_older("tally", "retired", FOLDER);
    machine.install_older("other", "unrelated", FOLDER);
    machine.install_older("tally", "tally", "home/.cursor/skills");
    expect![[r"
        $ count a
        1
        note: the installed skills of tally are outdated; run `tally skills install --agent claude-code` and `tally skills install --scope user --agent cursor`
        exit 0
        $ skills status
        missing   /project/.claude/skills/tally
        outdated  /project/.claude/skills/retired
        missing   /project/.agents/skills/tally
        exit 1
        $ skills install --agent claude-code
        created  /project/.claude/skills/tally
        removed  /project/.claude/skills/retired
        exit 0
        $ skills install --scope user --agent cursor
        updated  /home/.cursor/skills/tally
        exit 0
        $ count a
        1
        exit 0
    "]].assert_eq(&machine.run(&[
        "count a",
        "skills status",
        "skills install --agent claude-code",
        "skills install --scope user --agent cursor",
        "count a",
    ]));
    assert!(machine.path(FOLDER).join("unrelated").exists());
}

#[test]
fn edits_are_kept_unless_forced() {
    let machine = machine();
    machine.run(&["skills install"]);
    let notes = machine.path(FOLDER).join("tally/notes.md");
    fs::write(&notes, "mine").unwrap();
    expect![[r"
        $ skills status
        modified  /project/.claude/skills/tally
        exit 1
        $ skills install
        kept (modified)  /project/.claude/skills/tally
        warning: some folders were kept because they may hold your work; --force discards their content
        exit 0
        $ skills uninstall
        kept (modified)  /project/.claude/skills/tally
        warning: some folders were kept because they may hold your work; --force discards their content
        exit 0
    "]]
    .assert_eq(&machine.run(&["skills status", "skills install", "skills uninstall"]));
    assert!(notes.exists());
    expect![[r"
        $ skills install --force
        overwritten  /project/.claude/skills/tally
        exit 0
    "]]
    .assert_eq(&machine.run(&["skills install --force"]));
    assert!(!notes.exists());
}

#[test]
fn another_owners_skill_is_replaced_only_by_a_forced_install() {
    let machine = machine();
    machine.install_older("other", "tally", FOLDER);
    expect![[r"
        $ skills status
        foreign  /project/.claude/skills/tally
        exit 1
        $ skills uninstall --force
        kept (foreign)  /project/.claude/skills/tally
        exit 0
        $ skills install
        kept (foreign)  /project/.claude/skills/tally
        warning: some folders were kept because they may hold your work; --force discards their content
        exit 0
        $ skills install --force
        overwritten  /project/.claude/skills/tally
        exit 0
    "]]
    .assert_eq(&machine.run(&[
        "skills status",
        "skills uninstall --force",
        "skills install",
        "skills install --force",
    ]));
}

#[test]
fn list_and_show_need_no_agent() {
    let machine = Machine::with(&[]);
    expect![[r#"
        $ skills list
        tally  Count the words or lines in a text with the tally command. Use when asked how long a text is.
        exit 0
        $ skills list --format json
        [{"description":"Count the words or lines in a text with the tally command. Use when asked how long a text is.","name":"tally","resources":[]}]
        exit 0
        $ skills show nope
        error: there is no skill "nope"; the skills are: tally
        exit 2
    "#]].assert_eq(&machine.run(&["skills list", "skills list --format json", "skills show nope"]));

    let source = include_str!("../../skills/tally/SKILL.md");
    let stdout = |line| machine.command(line).output().unwrap().stdout;
    assert_eq!(stdout("skills show tally"), source.as_bytes());
    let json: skills_runtime::serde_json::Value =
        skills_runtime::serde_json::from_slice(&stdout("skills show tally --format json")).unwrap();
    assert_eq!(json["source"], source);
}

#[test]
fn a_closed_pipe_changes_no_status() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let machine = machine();
    assert_eq!(machine.transcript(machine.command("skills status").stdout(writer)), "exit 1\n");
}
