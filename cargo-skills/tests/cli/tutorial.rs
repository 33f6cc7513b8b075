//! Follows `docs/tutorial.md` to the letter.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use crate::project::{BINARY, Project, Run};

/// A repository in the place of the public one. Git may use no other transport, so nothing is fetched from outside.
const SET_UP: &str = r#"
    git config --global protocol.allow never
    git config --global protocol.file.allow always
    git config --global "url.file://$PWD/hosts/.insteadOf" https://github.com/
    (cd hosts/anthropics/skills && git init && git add . && git -c user.name=t -c user.email=t@example.com commit -m Add)
"#;

/// A shell script of the page's commands and files, and the output that the page shows.
fn steps(page: &str) -> (String, String) {
    let (mut script, mut output) = (SET_UP.to_owned(), String::new());
    let parts: Vec<&str> = page.split("\n```").collect();
    for [prose, block] in parts.as_chunks().0 {
        let (language, code) = block.split_once('\n').unwrap();
        let file = prose.lines().last().and_then(|line| line.strip_prefix('`')?.strip_suffix("`:"));
        match (file, language) {
            (Some(file), _) => {
                writeln!(script, "mkdir -p $(dirname {file})\ncat >{file} <<'END'\n{code}\nEND").unwrap();
            }
            (None, "sh") => script.extend([code, "\n"]),
            (None, "text") => output.extend([code, "\n"]),
            _ => panic!("a block that is no command, file or output: {code}"),
        }
    }
    (script, output)
}

#[test]
#[ignore = "needs git and Landlock"]
fn the_tutorial_gives_the_output_that_it_shows() {
    let clone = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let (script, output) = steps(&fs::read_to_string(clone.join("docs/tutorial.md")).unwrap());
    // The versions that the workspace has locked are the ones that are downloaded already.
    let script = script.replacen("cd support\n", "cd support\ncp \"$CLONE/Cargo.lock\" .\n", 1);
    let fetched =
        "---\nname: internal-comms\ndescription: Write an update.\nallowed-tools: refund\n---\nBe brief.\n";
    let project = Project::new().file("hosts/anthropics/skills/skills/internal-comms/SKILL.md", fetched);

    let path = env::var_os("PATH").unwrap();
    let path = [Path::new(BINARY).parent().unwrap().to_owned()].into_iter().chain(env::split_paths(&path));
    let mut shell = project.program("bash");
    shell.args(["-euc", &script]).env("CLONE", clone).env("PATH", env::join_paths(path).unwrap());
    shell.env("GIT_CONFIG_GLOBAL", project.path("gitconfig")).envs([
        ("GIT_CONFIG_NOSYSTEM", "1"),
        ("CARGO_NET_OFFLINE", "true"),
        ("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/consumer")),
        ("CARGO_PROFILE_DEV_DEBUG", "false"),
        ("CARGO_INCREMENTAL", "0"),
    ]);
    let run = Run::of(&mut shell).exits(0);
    assert!(output.lines().count() > 5 && run.stdout.ends_with(&output), "{}", run.stdout);
}
