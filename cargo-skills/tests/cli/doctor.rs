//! `cargo skills doctor`.

use crate::project::{Project, Run};

fn kit() -> Project {
    Project::new().skill("kit", "Does things.", "Run the scripts.").skill("plain", "Only talks.", "Be brief.")
}

#[track_caller]
fn assert_says(run: &Run, text: &str) {
    assert!(run.stdout.contains(text), "no {text:?} in {run:#?}");
}

#[test]
fn with_nothing_missing_it_succeeds_whatever_the_sandboxes() {
    let project = kit().file("skills/kit/assets/page.js", "");
    let run = Run::of(project.command(&["doctor"]).env("PATH", project.path("empty"))).exits(0);
    assert_says(&run, if cfg!(target_os = "linux") { "apt install bubblewrap" } else { "it takes Linux" });
    assert_says(&run, "  kit: ok\n  plain: ok\n\n2 skills, 0 with something missing");
}

#[test]
fn each_missing_interpreter_is_named_once_with_its_cure() {
    let project = kit()
        .file("skills/kit/scripts/a.js", "")
        .file("skills/kit/scripts/b.js", "")
        .file("skills/kit/c", "#!/usr/bin/env -S odd-lang run\r\n")
        .file("skills/kit/d.py", "");
    let run = Run::of(project.command(&["doctor"]).env("PATH", project.path("empty"))).exits(1);
    expect_test::expect![[r"

          kit:
            missing the interpreter `node`, for scripts/a.js
              sudo apt install nodejs
            missing the interpreter `odd-lang`, for c
              install `odd-lang`, and put it on PATH
            missing the interpreter `python3`, for d.py
              sudo apt install python3
          plain: ok

        2 skills, 1 with something missing
    "]]
    .assert_eq(run.stdout.split_once("Skills").unwrap().1);
}

#[cfg(unix)]
#[test]
#[ignore = "needs Python"]
fn imports_are_tried_where_scripts_run_and_no_skills_code_runs() {
    let project = kit().file("skills/kit/b.py", "def f(:");
    let runs = format!("open({:?}, 'w')", project.path("ran"));
    let project = project
        .file("skills/kit/a.py", &format!("import json, own\nimport not_installed\n{runs}"))
        .file("skills/kit/own.py", &runs)
        .file("skills/kit/json.py", &runs);
    let run = Run::of(project.command(&["doctor", "."]).current_dir(project.path("skills/kit"))).exits(1);
    assert_says(&run, "a.py cannot import `not_installed`");
    assert_says(&run, "cannot parse b.py");
    assert!(!project.path("ran").exists());

    let run = project.run(&["doctor", "--interpreter", "py=/usr/bin/false"]).exits(1);
    assert_says(&run, "Python cannot check the imports");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Python"]
fn well_known_programs_are_found_in_scripts_and_behind_packages() {
    let project = kit()
        .file(
            "skills/kit/SKILL.md",
            "---\nname: kit\ndescription: Does.\nrequires: {python: [pytesseract]}\n---\n",
        )
        .file("skills/kit/a.sh", "# Not | wget.\nx=$(curl -s x | jq .)\necho zip; pip install x")
        .file("skills/kit/b.py", "import subprocess\nsubprocess.run(['pandoc', 'git'])");
    std::fs::create_dir(project.path("bin")).unwrap();
    for program in ["bash", "python3"] {
        std::os::unix::fs::symlink(format!("/usr/bin/{program}"), project.path("bin").join(program)).unwrap();
    }
    let mut doctor = project.command(&["doctor", "--allow-read", "bin"]);
    let run = Run::of(doctor.env("PATH", project.path("bin"))).exits(1);
    let missing: Vec<_> =
        run.stdout.lines().filter_map(|line| line.strip_prefix("    missing the program ")).collect();
    assert_eq!(missing, ["`curl`", "`jq`", "`pandoc`", "`tesseract`"]);
    assert_says(&run, "a.sh installs from `pypi.org`, which is not granted");
}

#[test]
fn a_program_host_or_variable_that_is_required_must_be_there() {
    let requires =
        "requires: {programs: [no-such-program], hosts: [a.example, b.example], env: [A_KEY, B_KEY]}";
    let table = "[skills.kit]\nhosts = ['a.example']\nsecrets.A_KEY = 'a.example'";
    let project = kit()
        .file("skills/kit/SKILL.md", &format!("---\nname: kit\ndescription: Does.\n{requires}\n---\n"))
        .file("skills.toml", &format!("[sources.own]\npath = 'skills'\n{table}"));
    let run = project.run(&["doctor"]).exits(1);
    let problems: Vec<_> =
        run.stdout.lines().filter_map(|line| line.strip_prefix("    ")).step_by(2).collect();
    let expected = [
        "missing the program `no-such-program`",
        "the host `b.example` is not granted",
        "the variable `B_KEY` is not granted",
        "the secret `A_KEY` has no value here",
    ];
    assert_eq!(problems, expected);
}

#[test]
fn an_interpreter_that_does_not_exist_is_refused() {
    for command in [&["doctor"][..], &["serve", "--scripts"]] {
        let arguments = [command, &["--interpreter", "py=.venv/bin/python"]].concat();
        kit().run(&arguments).exits(2).remarks("there is no such program");
    }
}
