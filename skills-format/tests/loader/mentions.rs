//! Paths that the instructions name without a plain link.

use skills_format::{Options, Report};

use crate::fixture::{NOTHING, found, help, strings, with_body};

fn check(body: &str) -> Report {
    let fixture = with_body(body).file("a/references/api.md", "").file("a/scripts/run.sh", "");
    fixture.skill("other").file("other/references/theirs.md", "").check()
}

#[test]
fn a_missing_file_is_reported_with_the_nearest_real_one() {
    for (body, column, advice) in [
        ("Read `references/API.md`.", 6, "write `references/api.md`"),
        ("Read `./references/apis.md#top`.", 6, "add the file or write `references/api.md`"),
        ("Run `scripts/lib/run.sh`.", 5, "write `scripts/run.sh`"),
        ("- `{baseDir}/api.md`", 3, "write `references/api.md`"),
        ("[x](${CLAUDE_SKILL_DIR}/api.md)", 5, "write `references/api.md`"),
        ("| Create a form | `references/glossary.md` |", 19, "(the nearest is `references/api.md`)"),
        ("Examples: see `references/glossary.md`, twice `references/glossary.md`.", 15, "add the file"),
        ("Before you write code, read `references/glossary.md`.", 29, "add the file"),
    ] {
        let report = check(body);
        assert_eq!(found(&report), [format!("mentioned-file-missing a/SKILL.md:5:{column}")], "{body}");
        assert!(help(&report).contains(advice), "{body}: {}", help(&report));
    }
}

#[test]
fn a_word_that_is_about_something_else_excuses_no_path() {
    for body in [
        "To create a PDF, try `references/gone.md`.",
        "The output format is described in `references/gone.md`.",
        "Pick a style (e.g. APA). The rules are in `references/gone.md`.",
        "Open `references/gone.md` if the user would like details.",
        "This is a read-only skill: see `references/gone.md`.",
    ] {
        assert!(help(&check(body)).starts_with("add the file"), "{body}");
    }
}

#[test]
fn what_is_not_a_missing_file_of_the_skill_passes() {
    for body in [
        "`references/api.md`, `references/api.md#top`, `references/` and [x](${CLAUDE_SKILL_DIR}/references/api.md)",
        "```\ncat `references/gone.md`\n```\n\n    `references/gone.md`",
        "`references/<topic>.md`, `references/{name}.md`, `references/*.md` and `references/filename.md`",
        "`notes.md`, `src/main.rs`, `assets/logo.png` and `cat references/gone.md`",
        "[`references/gone.md`](https://example.com/gone.md)",
        "- **Examples**: `references/finance.md` for schemas, `references/legal.md` for contracts",
        "Split it up (e.g. `references/gone.md`).",
        "A `scripts/rotate.py` script would help.",
        "Follow `references/gone.md` in the `code-review` skill.",
        "Save the result to `references/gone.md`.",
        "Results are saved to `references/gone.md`.",
        "Create `references/one.md`, `references/two.md`, and `references/three.md`.",
        "Use a file such as `references/gone.md`.",
        "The `other` skill has\n`references/theirs.md`.",
    ] {
        assert_eq!(found(&check(body)), NOTHING, "{body}");
    }
}

#[test]
fn a_mention_of_an_excluded_file_says_so() {
    let fixture = with_body("Read `references/api.md`.").file("a/references/api.md", "");
    let report = fixture.check_with(&Options { exclude: strings(&["**/api.md"]), ..Options::default() });
    assert!(help(&report).contains("is left out"));
}

#[test]
fn a_path_through_an_agents_folder_is_reported_once() {
    for (body, place) in [
        ("Run `~/.claude/skills/a/scripts/run.sh`, then ~/.claude/skills/a/scripts/run.sh.", "5:6"),
        ("```sh\nsh .github/skills/a/scripts/run.sh --all\n```", "6:4"),
        ("sh \"${CODEX_HOME}/skills/a/scripts/run.sh\"", "5:5"),
        ("Run ~/.config/opencode/skills/a/scripts/run.sh.", "5:5"),
        (r"`%USERPROFILE%\.claude\skills\a\scripts\run.sh`", "5:2"),
    ] {
        let report = check(body);
        assert_eq!(found(&report), [format!("hard-coded-path a/SKILL.md:{place}")], "{body}");
        assert_eq!(help(&report), "write `{baseDir}/scripts/run.sh`");
    }
}

#[test]
fn other_paths_in_an_agents_folder_pass() {
    for body in [
        "Copy this to `~/.claude/skills/a/`, so that `~/.claude/skills/a/SKILL.md` exists.",
        "`~/.claude/skills/other/scripts/run.sh`, `~/.claude/skills/a/cache.json`, `~/.claude/settings.json`",
        "Try `.claude/skills/a/scripts/run.sh`, and then `.github/skills/a/scripts/run.sh`.",
        "https://example.com/.claude/skills/a/scripts/run.sh",
    ] {
        assert_eq!(found(&check(body)), NOTHING, "{body}");
    }
}
