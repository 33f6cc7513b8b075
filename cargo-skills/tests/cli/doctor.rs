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
        .file("skills/kit/d.py", "")
        .file("skills/kit/requirements.txt", "pillow>=10");
    let run = Run::of(project.command(&["doctor"]).env("PATH", project.path("empty"))).exits(1);
    expect_test::expect![[r"

          kit:
            missing the interpreter `node`, for scripts/a.js
              sudo apt install nodejs
            missing the interpreter `odd-lang`, for c
              install `odd-lang`, and put it on PATH
            missing the interpreter `python3`, for d.py
              sudo apt install python3
            then it needs its Python packages
              python3 -m pip install 'pillow>=10'
          plain: ok

        2 skills, 1 with something missing
    "]]
    .assert_eq(run.stdout.split_once("Skills").unwrap().1);
}

#[cfg(unix)]
#[test]
fn a_python_that_is_only_a_stub_is_named() {
    let project = kit().file("skills/kit/a.py", "");
    let run = project.run(&["doctor", "--interpreter", "py=/usr/bin/false"]).exits(1);
    assert_says(&run, "`/usr/bin/false` is not a working Python");
}

#[cfg(unix)]
#[test]
#[ignore = "needs Python"]
fn declared_packages_are_looked_up_and_no_skills_code_runs() {
    let list = "\u{feff}# Pinned.\r\n--index-url x\r\nHave_It>=1 \\\r\n  --hash=sha256:0\r\nhave-it>=3  # newer\r\n\
        elsewhere; sys_platform == 'plan9'\r\n-r more.txt\r\n./local\r\n";
    let inline = "# /// script\n# dependencies = [\n#   \"inline[x]\",\n#   \"--option\",\n# ]\n# ///\n";
    let runs = "open('ran', 'w')";
    let project = kit()
        .file("skills/kit/scripts/requirements.txt", list)
        .file("skills/kit/scripts/more.txt", "included\n-r requirements.txt")
        .file("skills/kit/a.py", &format!("{inline}{runs}"))
        .file("skills/kit/json.py", runs);
    Run::of(project.program("python3").args(["-m", "venv", "venv"])).exits(0);
    let version = project.path("venv/lib").read_dir().unwrap().next().unwrap().unwrap().path();
    let record = version.join("site-packages/have_it-2.0.dist-info");
    std::fs::create_dir(&record).unwrap();
    std::fs::write(record.join("METADATA"), "Name: have-it\nVersion: 2.0\n").unwrap();

    let mut doctor = project.command(&["doctor", ".", "--interpreter", "py=../../venv/bin/python"]);
    let run = Run::of(doctor.current_dir(project.path("skills/kit"))).exits(1);
    assert_says(&run, "packages: `have-it>=3` (found 2.0), `included`, `inline[x]`\n");
    assert_says(&run, "venv/bin/python -m pip install 'have-it>=3' included 'inline[x]'\n");
    run.remarks("`./local` in scripts/requirements.txt").remarks("`--option` in a.py");
    assert!(!project.path("skills/kit/ran").exists());
}

#[cfg(unix)]
#[test]
#[ignore = "needs Python"]
fn a_marker_that_cannot_be_evaluated_is_remarked_on() {
    let project = kit().file("skills/kit/requirements.txt", "absent ; python_version >= '3'");
    Run::of(project.program("python3").args(["-m", "venv", "--without-pip", "venv"])).exits(0);
    let run = project.run(&["doctor", "--interpreter", "py=venv/bin/python"]).exits(0);
    run.remarks("`absent ; python_version >= '3'` is not installed");
}

#[test]
fn an_interpreter_that_does_not_exist_is_refused() {
    for command in [&["doctor"][..], &["serve", "--scripts"]] {
        let arguments = [command, &["--interpreter", "py=.venv/bin/python"]].concat();
        kit().run(&arguments).exits(2).remarks("there is no such program");
    }
}
