//! A grant reaches one skill's scripts, and nothing else can make use of it.

use std::fs;
use std::net::TcpListener;

use serde_json::{Value, json};
use skills_runtime::{BuildError, Context, Grant, Scripts, SkillBuilder, SkillRuntimeBuilder};

use super::{RUN, command, stdout};
use crate::session::fixture::{Expect, assert_has, open, runtime};
use crate::support::{set_of, skill};

/// A skill whose script runs its argument.
fn shell(name: &str) -> SkillBuilder {
    skill(name).resource("a.bash", "eval \"$1\"").resource("data", "original")
}

fn run(name: &str, line: &str) -> Value {
    json!({"name": name, "path": "a.bash", "args": [line]})
}

fn granting(grant: Grant) -> SkillRuntimeBuilder {
    let scripts = Scripts::isolated().env("ALL", "all").for_skill("research", grant);
    runtime([shell("research"), shell("other")]).scripts(scripts).workspace_tools(true)
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn only_that_skills_scripts_get_it() {
    let (folder, listener) = (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let grant = Grant::new().allow_network().allow_write(folder.path()).env("KEY", "secret");
    assert!(!format!("{grant:?}").contains("secret"));
    let session = open(granting(grant)).await;
    for line in [
        "test \"$KEY $ALL\" = 'secret all'".to_owned(),
        format!("touch {}/f", folder.path().display()),
        format!(": < /dev/tcp/127.0.0.1/{}", listener.local_addr().unwrap().port()),
    ] {
        session.ok(RUN, run("research", &line)).await;
        session.error(RUN, run("other", &line)).await;
        session.error("bash", command(&line)).await;
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn that_skill_has_a_home_and_a_tmp_of_its_own() {
    let session = open(granting(Grant::new())).await;
    session.ok("bash", command("touch ~/planted /tmp/planted $TMPDIR/planted")).await;
    session.ok(RUN, run("research", "echo token | tee ~/own /tmp/own > ../../uploads/shared")).await;
    let listing = session.ok(RUN, run("research", "for f in ~ /tmp $TMPDIR; do ls $f; done")).await;
    assert_eq!(stdout(&listing), "own\nown\nown");
    assert_eq!(
        stdout(&session.ok("bash", command("grep -rl token /session /tmp | xargs basename")).await),
        "shared"
    );
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn nothing_else_can_change_its_folder() {
    let session = open(granting(Grant::new())).await;
    // Before the skill is written out, and after.
    for _ in 0..2 {
        for line in ["touch research/new", "echo x > research/data", "mv research x", "mv ../skills ../x"] {
            session.error("bash", command(&format!("cd skills; {line}"))).await;
            session.error(RUN, run("other", &format!("cd ..; {line}"))).await;
        }
        session.error("write_file", json!({"path": "skills/research/data", "content": "x"})).await;
        session.ok("bash", command("ln -sfn skills/research link")).await;
        session.call("write_file", json!({"path": "link/data", "content": "x"})).await.unwrap();
        assert_eq!(stdout(&session.ok(RUN, run("research", "cat data; test ! -e new")).await), "original");
    }
    session.ok(RUN, run("research", "echo -n own > made")).await;
    assert_eq!(session.ok("read_file", json!({"path": "skills/research/made"})).await, "own");
    assert_eq!(stdout(&session.ok("bash", command("cat skills/research/made")).await), "own");
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn it_can_name_an_interpreter_and_lasts_through_a_reload() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("bash");
    std::os::unix::fs::symlink(fs::canonicalize("/bin/bash").unwrap(), &program).unwrap();
    let runtime = granting(Grant::new().interpreter("bash", &program).env("KEY", "k")).build().unwrap();
    let session = runtime.session(Context::new()).await;
    assert_eq!(stdout(&session.ok(RUN, run("research", "echo $BASH")).await), program.to_str().unwrap());

    let new = skill("research").resource("a.bash", "echo $KEY $(LC_ALL=C ls)");
    runtime.replace_skills(&set_of([new])).unwrap();
    session.start_run().await;
    assert_eq!(stdout(&session.ok(RUN, run("research", "")).await), "k SKILL.md a.bash outputs uploads");
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_granted_path_that_has_become_a_link_is_not_mounted() {
    let (shared, secret) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let inner = shared.path().join("inner");
    fs::create_dir(&inner).unwrap();
    let scripts =
        Scripts::isolated().allow_read(&inner).for_skill("other", Grant::new().allow_write(shared.path()));
    let session = open(runtime([shell("other")]).scripts(scripts).workspace_tools(true)).await;
    let swap =
        format!("cd {}; rmdir inner; ln -s {} inner", shared.path().display(), secret.path().display());
    session.ok(RUN, run("other", &swap)).await;
    assert_has(&session.error("bash", command("true")).await, "cannot be mounted");
}

#[test]
#[ignore = "needs bubblewrap"]
fn one_that_cannot_be_held_fails_the_build() {
    for (scripts, skill, cause) in [
        (Scripts::unconfined(), "research", "`Scripts::isolated()`"),
        (Scripts::landlock(), "research", "`Scripts::isolated()`"),
        (Scripts::isolated(), "reserch", "the nearest: `research`"),
    ] {
        let error =
            runtime([shell("research")]).scripts(scripts.for_skill(skill, Grant::new())).build().unwrap_err();
        assert!(matches!(error, BuildError::InvalidScripts(_)), "{error}");
        assert_has(&error.to_string(), cause);
    }
}
