//! A workspace stays usable whatever a script does to its folders, and Rust tools can reach it.

use std::sync::{Arc, Mutex};

use serde_json::json;
use skills_runtime::{Context, Guardrail, Tool, ToolCall, Verdict};

use super::{RUN, command, kit, local, script, session_of, stdout, with_tools};
use crate::session::fixture::{Expect, assert_has, open, runtime};

#[tokio::test]
async fn what_a_command_has_deleted_is_made_again() {
    let uses_all = "touch $HOME/a $TMPDIR/a ../../uploads/a; cat data/a.txt";
    let session = session_of(&[("a.sh", uses_all), ("data/a.txt", "data")]).await;
    session.activate("kit").await.unwrap();
    for line in [
        "rm -rf skills tmp home",
        "rm -rf ./*",
        "rm -r skills/kit/data",
        "rm -rf skills tmp home; touch tmp; ln -s /nowhere home; ln -s /usr skills",
        "chmod 0 tmp home uploads skills .",
    ] {
        session.ok("bash", command(line)).await;
        assert_eq!(stdout(&session.ok(RUN, script("a.sh", &[])).await), "data", "{line}");
    }
    session.ok("bash", command("rmdir outputs")).await;
    assert_eq!(session.workspace().outputs().await.unwrap(), [""; 0]);
}

#[tokio::test]
async fn a_locked_folder_hides_no_other_output_and_is_deleted() {
    let parent = tempfile::tempdir().unwrap();
    let session = open(with_tools(kit(&[]), local().workspaces_in(parent.path()))).await;
    session.ok("bash", command("cd outputs; mkdir b; touch a b/in c; chmod 0 b ..")).await;
    let mut outputs = session.workspace().outputs().await.unwrap();
    // Root can read any folder.
    outputs.retain(|path| path != "outputs/b/in");
    assert_eq!(outputs, ["outputs/a", "outputs/c"]);

    session.ok("bash", command("chmod 0 .")).await;
    drop(session);
    assert_eq!(parent.path().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn replacing_a_file_keeps_its_mode_and_a_link_to_it() {
    let session = session_of(&[]).await;
    session.ok("bash", command("echo 'echo old' > a; chmod 750 a; ln -s a link")).await;
    session.ok("edit_file", json!({"path": "link", "old_string": "old", "new_string": "new"})).await;
    let listing = command("sh a; ls -l a link | cut -c 1-7 | sed 's/^l.*/link/'; ls -A | wc -l | xargs");
    assert_eq!(stdout(&session.ok("bash", listing).await), "new\n-rwxr-x\nlink\n7");
}

#[tokio::test]
async fn a_tool_and_a_guardrail_reach_the_workspace_but_do_not_keep_it() {
    let (parent, kept) = (tempfile::tempdir().unwrap(), Arc::new(Mutex::new(None)));
    let keeper = Arc::clone(&kept);
    let save = Tool::new("save", "Saves.", move |context: Context, (): ()| {
        *keeper.lock().unwrap() = Some(context.clone());
        async move { context.workspace().unwrap().write("outputs/a", "saved").await }
    });
    let needs_upload = Guardrail::input("upload", |call: ToolCall| async move {
        let upload = call.context().workspace().unwrap().read("uploads/a").await;
        upload.map_or_else(|_| Verdict::reject("upload first"), |_| Verdict::allow())
    });
    let builder = with_tools(kit(&[]), local().workspaces_in(parent.path()));
    let session = open(builder.tool(save.guardrail(needs_upload))).await;
    assert_eq!(session.error("save", json!({})).await, "upload first");
    session.workspace().upload("a", "").await.unwrap();
    session.ok("save", json!({})).await;
    assert_eq!(session.workspace().read("outputs/a").await.unwrap(), b"saved");

    drop(session);
    let context = kept.lock().unwrap().take().unwrap();
    assert_has(&context.workspace().unwrap().outputs().await.unwrap_err().to_string(), "has ended");
    assert_eq!(parent.path().read_dir().unwrap().count(), 0);
    assert!(open(runtime([])).await.context().workspace().is_none());
}
