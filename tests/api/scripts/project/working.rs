//! What the tools can do in a project.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use skills_runtime::Scripts;

use super::Project;
use crate::scripts::{RUN, command, kit, script, stdout, with_tools};
use crate::session::fixture::{Expect, assert_has};

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_script_starts_there_and_its_answer_names_what_changed() {
    let project = Project::with(&["in", "old", "same", "docs/.env", "outputs/a"]).await;
    assert_eq!(
        project.run("cat in {baseDir}/data > outputs/a; cp in docs/new; rm old").await,
        "exit code: 0\nfiles changed in the project: `docs/new`, `outputs/a`\nfiles deleted from the project: `old`"
    );
    assert_eq!(project.read("outputs/a"), "MINEKIT");
    // A link cannot cross mounts, so this shows that a folder with a secret in it is not one of its own.
    project.session.ok(RUN, script("x.sh", &["ln in docs/linked"])).await;
    let folder = stdout(&project.session.ok("bash", command("pwd")).await);
    assert_eq!(project.path("").canonicalize().unwrap().to_str(), Some(&*folder));
    assert_has(&project.session.system_prompt(""), "the user's project folder");
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn the_file_tools_start_there_and_still_reach_the_skill() {
    let project = Project::with(&["in", "docs/a"]).await;
    let (session, absolute) = (&project.session, project.path("docs/b").to_str().unwrap().to_owned());
    session.ok("write_file", json!({"path": absolute, "content": "old"})).await;
    session.ok("edit_file", json!({"path": "./docs/b", "old_string": "old", "new_string": "new"})).await;
    assert_eq!(project.read("docs/b"), "new");
    assert_has(&session.activate("kit").await.unwrap(), "`/session/workspace/skills/kit`");
    for (path, text) in
        [(".", "docs/\nin"), ("docs", "docs/a\ndocs/b"), ("in", "MINE"), ("{baseDir}/data", "KIT")]
    {
        assert_eq!(session.ok("read_file", json!({"path": path})).await, text);
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_private_script_of_the_users_stays_private_when_it_is_edited() {
    let project = Project::with(&["deploy"]).await;
    fs::set_permissions(project.path("deploy"), Permissions::from_mode(0o600)).unwrap();
    project
        .session
        .ok("edit_file", json!({"path": "deploy", "old_string": "MINE", "new_string": "#!/bin/sh"}))
        .await;
    assert_eq!(project.path("deploy").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn calls_take_turns_so_each_names_only_its_own_files() {
    let project = Project::with(&[]).await;
    let answers = tokio::join!(project.run("sleep 0.1; touch a"), project.run("touch b; sleep 0.1"));
    assert!(answers.0.ends_with("project: `a`") && answers.1.ends_with("project: `b`"), "{answers:?}");
}

#[test]
fn a_project_needs_its_sandbox_and_a_folder_that_is_not_the_home() {
    for (scripts, reason) in [
        (Scripts::landlock().project("."), "takes the sandbox `isolated`"),
        (Scripts::unconfined().project("."), "takes the sandbox `isolated`"),
        (Scripts::sandboxed().project("missing"), "missing"),
        (Scripts::sandboxed().project("/bin/sh"), "must be a folder"),
        (Scripts::sandboxed().project("/"), "holds your home folder"),
    ] {
        assert_has(&with_tools(kit(&[]), scripts).build().unwrap_err().to_string(), reason);
    }
}
