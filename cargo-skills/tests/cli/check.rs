//! `check`: its formats, flags and exit status.

use expect_test::expect;
use serde_json::{Value, json};

use crate::project::{Project, each, mixed};

#[test]
fn people_get_the_compilers_messages_and_a_summary() {
    let run = mixed().run(&["check"]).exits(1);
    expect![[r"
        warning: [unsupported-feature] this command is never run, so the model does not get its output
         --> skills/chat/SKILL.md:5:10
          |
        5 | Today is !`date`.
          |          ^^^^^^^
          |
          = help: put it in a script, and tell the model to run that, or accept it with `--allow unsupported-feature@chat`

        error: [name-mismatch] the name `wether` differs from its folder `weather`
         --> skills/weather/SKILL.md:2:7
          |
        2 | name: wether
          |       ^^^^^^
          |
          = help: write `name: weather`, or accept it with `--allow name-mismatch@wether`

        Checked 3 skills in `skills`: 1 error, 1 warning
    "]]
    .assert_eq(&run.stdout);
    assert_eq!(run.stderr, "");
}

#[test]
fn github_gets_one_annotation_for_each_problem() {
    expect![[r"
        ::warning file=skills/chat/SKILL.md,line=5,col=10,title=unsupported-feature::./skills/chat/SKILL.md:5: this command is never run, so the model does not get its output%0Ahelp: put it in a script, and tell the model to run that, or accept it with `--allow unsupported-feature@chat`
        ::error file=skills/weather/SKILL.md,line=2,col=7,title=name-mismatch::./skills/weather/SKILL.md:2: the name `wether` differs from its folder `weather`%0Ahelp: write `name: weather`, or accept it with `--allow name-mismatch@wether`
        Checked 3 skills in `./skills`: 1 error, 1 warning
    "]].assert_eq(&mixed().run(&["check", "./skills", "--format", "github"]).exits(1).stdout);
}

#[cfg(unix)]
#[test]
fn a_path_cannot_end_its_annotation() {
    let project = Project::new().file("skills/5%,a::b\n::error::c/SKILL.md", "");
    let stdout = project.run(&["check", "--format", "github", "-A", "non-portable-path"]).exits(1).stdout;
    assert!(stdout.starts_with("::error file=skills/5%25%2Ca%3A%3Ab%0A%3A%3Aerror%3A%3Ac/SKILL.md,line=1,"));
    assert_eq!(stdout.lines().count(), 2, "{stdout}");
}

#[test]
fn json_is_one_object_that_counts_broken_skills_too() {
    let report = mixed().run(&["check", "--format", "json", "--allow", "unsupported-feature"]).exits(1);
    let diagnostic = json!({
        "rule": "name-mismatch",
        "severity": "error",
        "skill": "wether",
        "path": "skills/weather/SKILL.md",
        "line": 2,
        "column": 7,
        "message": "the name `wether` differs from its folder `weather`",
        "help": "write `name: weather`, or accept it with `--allow name-mismatch@wether`",
    });
    assert_eq!(report.json(), json!({"skills": 3, "diagnostics": [diagnostic]}));
}

#[test]
fn json_has_null_for_what_does_not_apply() {
    let report = mixed().run(&["check", "--format", "json", "--deny", "broken-lnk"]).exits(1).json();
    let diagnostic = &report["diagnostics"][0];
    assert_eq!(diagnostic["rule"], "invalid-option");
    for key in ["skill", "path", "line", "column"] {
        assert_eq!(diagnostic.get(key), Some(&Value::Null), "{key}");
    }
}

#[test]
fn flags_set_levels_and_choose_skills_and_only_errors_fail() {
    let project = mixed();
    let cases: [(&[&str], i32, &[&str]); 7] = [
        (&[], 1, &["warning", "error"]),
        (&["--allow", "name-mismatch@weather"], 0, &["warning"]),
        (&["--allow", "name-mismatch@billing"], 1, &["warning", "error"]),
        (&["--warn", "name-mismatch"], 0, &["warning", "warning"]),
        (&["--exclude", "weather", "--deny", "unsupported-feature"], 1, &["error"]),
        (&["--include", "b*", "--include", "chat"], 0, &["warning"]),
        (&["skills/billing"], 0, &[]),
    ];
    for (flags, code, severities) in cases {
        let report = project.run(&[&["check", "--format", "json"], flags].concat()).exits(code).json();
        assert_eq!(each(&report["diagnostics"], "severity"), severities, "{flags:?}");
    }
}

#[test]
fn advice_names_flags_and_is_safe_to_paste() {
    let project = Project::new()
        .file("skills/a/SKILL.md", "---\nname: it's $HOME\ndescription: b\n---\n")
        .file("skills/a/.env", "KEY=1");
    let stdout = project.run(&["check"]).exits(1).stdout;
    assert!(stdout.contains(r"`--allow 'name-format@it'\''s $HOME'`"), "{stdout}");
    assert!(stdout.contains("`--exclude`") && !stdout.contains("allow = "), "{stdout}");
}
