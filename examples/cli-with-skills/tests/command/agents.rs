//! Which folders are used.

use std::fs;
use std::os::unix::fs::symlink;

use expect_test::expect;

use crate::machine::Machine;

#[test]
fn each_agents_folder_is_written_once() {
    let machine = Machine::with(&[]);
    expect![[r#"
        $ skills install --agent all
        created  /project/.claude/skills/tally
        created  /project/.agents/skills/tally
        created  /project/.goose/skills/tally
        created  /project/.windsurf/skills/tally
        exit 0
        $ skills install --agent all --scope user
        created  /home/.claude/skills/tally
        created  /home/.agents/skills/tally
        created  /home/.gemini/skills/tally
        created  /home/.copilot/skills/tally
        created  /home/.cursor/skills/tally
        created  /home/.config/opencode/skills/tally
        created  /home/.config/agents/skills/tally
        created  /home/.config/goose/skills/tally
        created  /home/.codeium/windsurf/skills/tally
        exit 0
        $ skills status --agent codex,cursor --agent goose --format json
        [{"agents":["codex","cursor"],"name":"tally","path":"/project/.agents/skills/tally","state":"current"},{"agents":["goose"],"name":"tally","path":"/project/.goose/skills/tally","state":"current"}]
        exit 0
    "#]].assert_eq(&machine.run(&[
        "skills install --agent all",
        "skills install --agent all --scope user",
        "skills status --agent codex,cursor --agent goose --format json",
    ]));
}

#[test]
fn by_default_the_agents_are_those_found() {
    expect![[r"
        $ skills install
        error: no coding agent was found; give a folder with --dir, or one of these with --agent: claude-code, codex, gemini-cli, github-copilot, cursor, opencode, amp, goose, windsurf
        exit 2
    "]].assert_eq(&Machine::with(&[]).run(&["skills install"]));
    let machine = Machine::with(&["home/.claude", "home/.config/amp", "project/.goose"]);
    expect![[r"
        $ skills install
        created  /project/.claude/skills/tally
        created  /project/.agents/skills/tally
        created  /project/.goose/skills/tally
        exit 0
        $ skills install --scope user
        created  /home/.claude/skills/tally
        created  /home/.config/agents/skills/tally
        exit 0
    "]]
    .assert_eq(&machine.run(&["skills install", "skills install --scope user"]));
}

#[test]
fn variables_move_the_user_folders_unless_empty() {
    let machine = Machine::with(&["claude", "xdg/goose", "home/.codex", "gemini/.gemini"]);
    let mut command = machine.command("skills install --scope user");
    command.env("CLAUDE_CONFIG_DIR", machine.path("claude")).env("XDG_CONFIG_HOME", machine.path("xdg"));
    expect![[r"
        created  /claude/skills/tally
        created  /home/.agents/skills/tally
        created  /gemini/.gemini/skills/tally
        created  /xdg/goose/skills/tally
        exit 0
    "]]
    .assert_eq(
        &machine.transcript(command.env("CODEX_HOME", "").env("GEMINI_CLI_HOME", machine.path("gemini"))),
    );
}

#[test]
fn an_install_in_the_folder_that_codex_has_deprecated_is_found_and_moved() {
    let machine = Machine::with(&[]);
    machine.install_older("tally", "tally", "home/.codex/skills");
    expect![[r"
        $ skills status --scope user
        missing   /home/.agents/skills/tally
        outdated  /home/.codex/skills/tally
        exit 1
        $ skills install --scope user
        created  /home/.agents/skills/tally
        removed  /home/.codex/skills/tally
        exit 0
        $ skills status --scope user
        current  /home/.agents/skills/tally
        exit 0
    "]]
    .assert_eq(&machine.run(&[
        "skills status --scope user",
        "skills install --scope user",
        "skills status --scope user",
    ]));
}

#[test]
fn that_folder_is_left_alone_if_it_links_to_one_in_use() {
    let machine = Machine::with(&["home/.codex"]);
    machine.install_older("tally", "tally", "home/.claude/skills");
    symlink("../.claude/skills", machine.path("home/.codex/skills")).unwrap();
    machine.run(&["skills install --scope user --agent codex"]);
    assert!(
        machine.path("home/.claude/skills/tally").exists()
            && machine.path("home/.agents/skills/tally").exists()
    );
}

#[test]
fn a_folder_that_links_to_another_is_written_once() {
    let machine = Machine::with(&["project/.agents"]);
    symlink(".agents", machine.path("project/.claude")).unwrap();
    expect![[r#"
        $ skills install --agent claude-code,codex --format json
        [{"agents":["claude-code","codex"],"name":"tally","outcome":"created","path":"/project/.claude/skills/tally","state":"missing"}]
        exit 0
    "#]].assert_eq(&machine.run(&["skills install --agent claude-code,codex --format json"]));
}

#[test]
fn a_link_to_a_folder_that_does_not_exist_yet_is_followed() {
    let machine = Machine::with(&["project/.claude"]);
    symlink("../.agents/skills", machine.path("project/.claude/skills")).unwrap();
    expect![[r"
        $ skills install --agent claude-code,codex
        created  /project/.agents/skills/tally
        exit 0
    "]]
    .assert_eq(&machine.run(&["skills install --agent claude-code,codex"]));
}

#[test]
fn dir_wins_and_outside_a_repository_the_project_is_the_working_directory() {
    let machine = Machine::with(&[]);
    fs::remove_dir(machine.path("project/.git")).unwrap();
    expect![[r"
        $ skills install --agent codex --scope user --dir here
        created  here/tally
        exit 0
        $ skills install --agent codex
        created  /project/src/.agents/skills/tally
        exit 0
    "]]
    .assert_eq(
        &machine
            .run(&["skills install --agent codex --scope user --dir here", "skills install --agent codex"]),
    );
}

#[test]
fn a_folder_that_cannot_be_written_does_not_stop_the_others() {
    let machine = Machine::with(&[]);
    fs::write(machine.path("project/.claude"), "").unwrap();
    expect![[r"
        $ skills install --agent claude-code,codex
        created  /project/.agents/skills/tally
        error: cannot install to /project/.claude/skills: Not a directory (os error 20)
        exit 2
    "]]
    .assert_eq(&machine.run(&["skills install --agent claude-code,codex"]));
}
