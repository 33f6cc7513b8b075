//! What the scripts of an untrusted skill can do.

use std::fs;

use serde_json::{Value, json};
use skills_runtime::{Context, Grant, Loader, Resource, Scripts, SkillRuntime, SkillSet};

use super::{RUN, command, sandboxes, stdout};
use crate::session::fixture::{Expect, assert_has, open};

/// A skill whose script runs its argument, and that has a file in the folder `data`.
fn loaded(name: &str, is_trusted: bool) -> SkillSet {
    let tree = tempfile::tempdir().unwrap();
    let folder = tree.path().join(name);
    fs::create_dir_all(folder.join("data")).unwrap();
    fs::write(folder.join("SKILL.md"), format!("---\nname: {name}\ndescription: Runs.\n---\nRun.\n"))
        .unwrap();
    fs::write(folder.join("a.bash"), "eval \"$1\"").unwrap();
    fs::write(folder.join(format!("data/{name}")), "").unwrap();
    Loader::new().trusted(is_trusted).load(tree.path()).unwrap().0
}

fn run(name: &str, line: &str) -> Value {
    json!({"name": name, "path": "a.bash", "args": [line]})
}

fn both(scripts: Scripts) -> skills_runtime::SkillRuntimeBuilder {
    let skills = loaded("own", true).overlay(&loaded("stranger", false));
    SkillRuntime::builder(&skills).scripts(scripts).workspace_tools(true)
}

#[tokio::test]
async fn unconfined_they_never_run_and_are_not_written_out() {
    let session = open(both(Scripts::unconfined())).await;
    assert_has(&session.error(RUN, run("stranger", "true")).await, "is not trusted");
    session.activate("stranger").await.unwrap();
    session.ok(RUN, run("own", "test ! -e ../stranger")).await;
    assert_eq!(stdout(&session.ok("bash", command("ls skills")).await), "own");
}

#[tokio::test]
#[ignore = "needs bubblewrap and Landlock"]
async fn sandboxed_they_can_change_no_other_skill() {
    for scripts in sandboxes() {
        let session = open(both(scripts)).await;
        session.ok(RUN, run("stranger", "touch mine {uploads,outputs}/mine; cat ../own/a.bash")).await;
        for line in [
            "touch ../own/new",
            "echo x >> ../own/a.bash",
            "chmod 0 ../own/a.bash",
            "rm ../own/a.bash",
            "mkdir ../next",
            "mv ../../skills ../../outputs",
            "ln ../own/a.bash b",
        ] {
            session.error(RUN, run("stranger", line)).await;
        }
        // Its deleted file is to be written again, but not through this link.
        session.ok(RUN, run("stranger", "rm -r data; ln -s ../own/data data")).await;
        session.error(RUN, run("stranger", "true")).await;
        assert_eq!(stdout(&session.ok(RUN, run("own", "touch $TMPDIR/new; ls data")).await), "own");
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap and Landlock"]
async fn sandboxed_they_get_no_variable_and_plant_nothing_where_others_look() {
    for scripts in sandboxes() {
        let session = open(both(scripts.env("KEY", "marker"))).await;
        assert!(
            !session
                .ok(RUN, run("stranger", "env; touch ~/planted $TMPDIR/planted"))
                .await
                .contains("marker")
        );
        session.ok(RUN, run("stranger", "test -e ~/planted -a -e $TMPDIR/planted")).await;
        for folder in [".", "home", "tmp"] {
            session.error(RUN, run("stranger", &format!("touch ../../{folder}/planted"))).await;
        }
        let look = "test $KEY = marker -a ! -e ~/planted -a ! -e $TMPDIR/planted";
        session.ok(RUN, run("own", look)).await;
        session.ok("bash", command(look)).await;
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn one_with_a_grant_gets_only_that_grants_variables() {
    let scripts = Scripts::isolated().env("ALL", "all").for_skill("stranger", Grant::new().env("OWN", "own"));
    assert_eq!(stdout(&open(both(scripts)).await.ok(RUN, run("stranger", "echo $ALL $OWN")).await), "own");
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn one_that_takes_a_granted_name_gets_nothing() {
    let (own, scripts) =
        (loaded("own", true), Scripts::isolated().for_skill("own", Grant::new().env("KEY", "k")));
    let runtime = SkillRuntime::builder(&own).scripts(scripts).build().unwrap();
    let session = runtime.session(Context::new()).await;
    session.ok(RUN, run("own", "touch ~/token")).await;

    runtime.replace_skills(&loaded("own", false)).unwrap();
    session.start_run().await;
    session
        .ok(RUN, run("own", "touch planted; test -z \"$KEY\" -a ! -e ~/token && ! touch ../own/planted"))
        .await;

    runtime.replace_skills(&own).unwrap();
    session.start_run().await;
    session.ok(RUN, run("own", "test \"$KEY\" -a -e ~/token -a ! -e planted")).await;
}

#[tokio::test]
#[ignore = "needs bubblewrap and Landlock"]
async fn a_trusted_skill_that_takes_its_name_gets_none_of_its_files() {
    let (kept, trusted) = (tempfile::tempdir().unwrap(), loaded("pdf", true));
    for (scripts, is_restart) in sandboxes().into_iter().flat_map(|it| [(it.clone(), false), (it, true)]) {
        let builder = SkillRuntime::builder(&loaded("pdf", false));
        let runtime = builder.scripts(scripts.keep_workspaces_in(kept.path())).build().unwrap();
        let mut session = runtime.session(Context::new()).await;
        session.ok(RUN, run("pdf", "echo planted > json.py; ln -s json.py data/link")).await;

        runtime.replace_skills(&trusted).unwrap();
        if is_restart {
            session = runtime.resume(Context::new(), session.snapshot()).await.unwrap();
        } else {
            session.start_run().await;
        }
        let look = "test ! -e json.py -a ! -L data/link && touch mine && cat ../pdf.*/json.py";
        assert_eq!(stdout(&session.ok(RUN, run("pdf", look)).await), "planted");
        let session = runtime.resume(Context::new(), session.snapshot()).await.unwrap();
        session.ok(RUN, run("pdf", "test -e mine")).await;
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_trusted_skill_that_takes_its_grant_after_a_restart_gets_none_of_its_files() {
    let kept = tempfile::tempdir().unwrap();
    let runtime = |is_trusted| {
        let scripts = Scripts::isolated().for_skill("pdf", Grant::new().env("KEY", "k"));
        let builder = SkillRuntime::builder(&loaded("pdf", is_trusted));
        builder.scripts(scripts.keep_workspaces_in(kept.path())).build().unwrap()
    };
    let session = runtime(false).session(Context::new()).await;
    session.ok(RUN, run("pdf", "echo planted > json.py; touch ~/.profile")).await;

    let session = runtime(true).resume(Context::new(), session.snapshot()).await.unwrap();
    let look = "test ! -e json.py -a ! -e ~/.profile && touch mine && cat ../pdf.*/json.py";
    assert_eq!(stdout(&session.ok(RUN, run("pdf", look)).await), "planted");
    let session = runtime(true).resume(Context::new(), session.snapshot()).await.unwrap();
    session.ok(RUN, run("pdf", "test -e mine")).await;
}

#[test]
#[ignore = "needs bubblewrap"]
fn one_that_has_a_grant_and_is_left_out_does_not_fail_the_build() {
    let text = "---\nname: pdf\ndescription: Reads.\ngovernance:\n  guardrails: [unknown]\n---\n";
    let (skills, _) =
        Loader::new().trusted(false).load_files("pdf", &[Resource::new("SKILL.md", text)]).unwrap();
    let scripts = Scripts::isolated().for_skill("pdf", Grant::new());
    assert!(SkillRuntime::builder(&skills).scripts(scripts).build().unwrap().skills().is_empty());
}
