//! Workspaces that outlast their session.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde_json::json;
use skills_runtime::{FolderStore, SessionError, SessionState, SkillRuntimeBuilder, Verdict};

use super::{RUN, command, kit, local, script, stdout, with_tools};
use crate::session::fixture::{Expect, assert_has, before, context, open, runtime};

const CAT: (&str, &str) = ("cat.sh", "cat \"$@\"");

fn keeping(folder: impl AsRef<Path>, files: &[(&str, &str)]) -> SkillRuntimeBuilder {
    with_tools(kit(files), local().keep_workspaces_in(folder.as_ref()))
}

async fn resume(
    builder: SkillRuntimeBuilder,
    state: &SessionState,
) -> Result<skills_runtime::Session, SessionError> {
    builder.build().unwrap().resume(context(), serde_json::from_value(json!(state)).unwrap()).await
}

#[tokio::test]
async fn an_upload_waits_for_an_approval_across_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let (ask, store) =
        (before("ask", Verdict::ask("sure?")), FolderStore::new(folder.path().join("approvals")));
    let build = || keeping(&folder, &[CAT]).guardrail_for_all(ask.clone()).approval_store(store.clone());
    let session = open(build()).await;
    assert_eq!(json!(session.snapshot()).get("workspace"), None, "there is no workspace to name yet");
    session.workspace().upload("a", "uploaded").await.unwrap();
    let pending = session.held(RUN, script(CAT.0, &["../../uploads/a"])).await;
    let state = session.snapshot();
    drop(session);

    let session = resume(build(), &state).await.unwrap();
    assert_eq!(session.snapshot(), state);
    assert_eq!(stdout(session.resolve(pending, true).await.unwrap().text()), "uploaded");
}

#[tokio::test]
async fn after_a_deployment_a_skill_has_only_its_new_files_and_the_users() {
    let folder = tempfile::tempdir().unwrap();
    let session = open(keeping(&folder, &[("a.sh", "touch mine"), ("old/a", "")])).await;
    session.ok(RUN, script("a.sh", &[])).await;
    let session = resume(keeping(&folder, &[("b.sh", "LC_ALL=C ls")]), &session.snapshot()).await.unwrap();
    assert_eq!(stdout(&session.ok(RUN, script("b.sh", &[])).await), "SKILL.md\nb.sh\nmine\noutputs\nuploads");
}

#[tokio::test]
async fn one_that_is_deleted_is_a_clear_error_and_the_conversation_can_go_on() {
    let folder = tempfile::tempdir().unwrap();
    let session = open(keeping(&folder, &[])).await;
    session.ok("bash", command("mkdir -p a/b; chmod 0 a/b a")).await;
    let state = session.snapshot();
    session.workspace().delete().await.unwrap();
    session.workspace().delete().await.unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    assert_eq!(json!(session.snapshot()).get("workspace"), None);

    let error = resume(keeping(&folder, &[]), &state).await.unwrap_err();
    assert_has(&error.to_string(), "is gone");
    assert!(matches!(error, SessionError::Workspace { cause, .. } if cause.kind() == ErrorKind::NotFound));
    let resumed = resume(keeping(&folder, &[]), &state.without_workspace()).await.unwrap();
    for session in [session, resumed] {
        session.ok("bash", command("test ! -e a")).await;
    }
}

#[tokio::test]
async fn files_that_were_not_kept_are_not_lost_in_silence() {
    let build = || with_tools(kit(&[]), local());
    let session = open(build()).await;
    resume(build(), &session.snapshot()).await.unwrap();
    session.workspace().upload("a", "").await.unwrap();
    let error = resume(build(), &session.snapshot()).await.unwrap_err();
    assert!(matches!(error, SessionError::WorkspaceNotKept), "{error}");
    resume(build(), &session.snapshot().without_workspace()).await.unwrap();
}

#[tokio::test]
async fn one_that_is_not_kept_and_holds_only_skills_and_caches_is_no_loss() {
    let build = || with_tools(kit(&[("scripts/a.sh", "eval \"$1\"")]), local());
    let session = open(build()).await;
    session.workspace().outputs().await.unwrap();
    let caches = "mkdir ~/.cache __pycache__ uploads/.cache; touch ~/.cache/a __pycache__/a";
    session.ok(RUN, script("scripts/a.sh", &[caches])).await;
    for file in ["outputs/a", "uploads/.cache/a", "report", "../../notes", "$TMPDIR/draft"] {
        resume(build(), &session.snapshot()).await.unwrap();
        session.ok(RUN, script("scripts/a.sh", &[&format!("touch {file}")])).await;
        assert!(
            matches!(resume(build(), &session.snapshot()).await, Err(SessionError::WorkspaceNotKept)),
            "{file}"
        );
        session.ok(RUN, script("scripts/a.sh", &[&format!("rm {file}")])).await;
    }
}

#[tokio::test]
async fn a_runtime_that_keeps_none_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let session = open(keeping(&folder, &[])).await;
    session.workspace().upload("a", "").await.unwrap();
    let temporary = with_tools(kit(&[]), local().workspaces_in(folder.path()));
    for (builder, cause) in [(temporary, "`keep_workspaces_in`"), (runtime([]), "`scripts`")] {
        assert_has(&resume(builder, &session.snapshot()).await.unwrap_err().to_string(), cause);
    }
    assert_eq!(session.workspace().outputs().await.unwrap(), [""; 0]);
}

#[tokio::test]
async fn the_stored_forms_still_open_and_newer_ones_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let state: SessionState = serde_json::from_str(include_str!("snapshot-v2.json")).unwrap();
    let top = folder.path().join("skills-0123456789ab");
    for file in ["work/uploads/a", "work/skills/kit/SKILL.md", "work/skills/kit/mine"] {
        fs::create_dir_all(top.join(file).parent().unwrap()).unwrap();
        fs::write(top.join(file), "").unwrap();
    }
    fs::write(top.join("workspace.json"), include_str!("workspace-v1.json")).unwrap();
    let session = resume(keeping(&folder, &[]), &state).await.unwrap();
    assert_eq!(session.ok("read_file", json!({"path": "."})).await, "skills/kit/mine\nuploads/a");

    for (record, cause) in [(r#"{"version": 2}"#, "newer format"), ("{", "damaged")] {
        fs::write(top.join("workspace.json"), record).unwrap();
        assert_has(&resume(keeping(&folder, &[]), &state).await.unwrap_err().to_string(), cause);
    }
    let elsewhere = include_str!("snapshot-v2.json").replace("skills-0123456789ab", "../other");
    let error = resume(keeping(&folder, &[]), &serde_json::from_str(&elsewhere).unwrap()).await.unwrap_err();
    assert_has(&error.to_string(), "not a workspace's name");
}
