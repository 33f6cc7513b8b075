//! The workspace, as the program and the model use it.

use std::fs;
use std::io::ErrorKind;

use serde_json::json;
use skills_runtime::Session;

use super::{RUN, command, script, session_of, stdout};
use crate::session::fixture::{Expect, assert_has};
use crate::support::{awkward_text, for_each_seed};

async fn edit(session: &Session, old: &str, new: &str) -> String {
    let arguments = json!({"file_path": "a.txt", "old_string": old, "new_string": new});
    session.call("edit_file", arguments).await.unwrap().to_string()
}

#[tokio::test]
async fn uploads_go_in_and_outputs_come_back() {
    let copy = "mkdir ../../outputs/deep; cp \"../../$1\" ../../outputs/deep/b; touch ../../outputs/a";
    let session = session_of(&[("copy.sh", copy)]).await;
    let workspace = session.workspace();
    let path = workspace.upload("my résumé.pdf", [0, 255, 13, 10]).await.unwrap();
    session.ok(RUN, script("copy.sh", &[&path])).await;
    assert_eq!(workspace.outputs().await.unwrap(), ["outputs/a", "outputs/deep/b"]);
    assert_eq!(workspace.read("outputs/deep/b").await.unwrap(), [0, 255, 13, 10]);

    for name in ["../skills/kit/copy.sh", "/etc/x", "", r"..\x"] {
        assert_eq!(workspace.upload(name, "").await.unwrap_err().kind(), ErrorKind::InvalidInput, "{name}");
    }
}

#[tokio::test]
async fn a_second_upload_of_one_name_gets_another() {
    let session = session_of(&[]).await;
    let workspace = session.workspace();
    for (name, other) in [("a.tar.gz", "a-2.tar.gz"), ("v1.0/notes", "v1.0/notes-2"), (".x.y", ".x-2.y")] {
        let (first, second) = tokio::join!(workspace.upload(name, "one"), workspace.upload(name, "two"));
        let paths = [first.unwrap(), second.unwrap()];
        assert_eq!(paths, [format!("uploads/{name}"), format!("uploads/{other}")]);
        assert_eq!(workspace.read(&paths[0]).await.unwrap(), b"one");
        assert_eq!(workspace.read(&paths[1]).await.unwrap(), b"two");
    }
    assert_eq!(workspace.upload("a.tar.gz", "").await.unwrap(), "uploads/a-3.tar.gz");
}

#[tokio::test]
async fn the_model_writes_reads_and_lists() {
    let session = session_of(&[]).await;
    let long = "x".repeat(20_000);
    session.ok("write_file", json!({"path": "outputs/new/a.txt", "content": long})).await;
    assert_has(&session.ok("read_file", json!({"path": "./outputs/new/a.txt"})).await, "offset 16384");
    let absolute = stdout(&session.ok("bash", command("echo $PWD/outputs/new/a.txt")).await);
    assert_eq!(session.ok("read_file", json!({"path": absolute, "offset": 19_998})).await, "xx");
    assert_eq!(session.ok("read_file", json!({"path": "."})).await, "outputs/new/a.txt");
    assert_has(&session.ok("read_file", json!({"path": "uploads"})).await, "is empty");

    session.ok("bash", command("printf '\\0' > b.bin; head -c 17000000 /dev/zero > big")).await;
    assert_has(&session.ok("read_file", json!({"path": "b.bin"})).await, "binary file");
    assert_has(&session.error("read_file", json!({"path": "big"})).await, "larger than");
    assert_has(&session.error("write_file", json!({"path": "outputs", "content": ""})).await, "directory");
}

#[tokio::test]
async fn an_edit_must_be_certain_and_keeps_line_ends() {
    let session = session_of(&[]).await;
    session.workspace().write("a.txt", "one\r\ntwo\r\ntwo\r\n").await.unwrap();
    assert_has(&edit(&session, "two", "2").await, "occurs 2 times");
    assert_has(&edit(&session, "three", "3").await, "is not in");
    assert_has(&edit(&session, "", "3").await, "neither empty");
    assert_has(&edit(&session, "one\ntwo", "1\n\ntwo").await, "Replaced 1");
    let all = json!({"path": "a.txt", "old_string": "two", "new_string": "2", "replace_all": true});
    assert_has(&session.ok("edit_file", all).await, "Replaced 2");
    assert_eq!(session.workspace().read("a.txt").await.unwrap(), b"1\r\n\r\n2\r\n2\r\n");
}

#[tokio::test]
async fn parallel_edits_all_land() {
    let session = session_of(&[]).await;
    session.workspace().write("a.txt", "a b c").await.unwrap();
    tokio::join!(edit(&session, "a", "1"), edit(&session, "b", "2"), edit(&session, "c", "3"));
    assert_eq!(session.workspace().read("a.txt").await.unwrap(), b"1 2 3");
}

#[tokio::test]
async fn a_planted_link_or_fifo_is_not_followed() {
    let outside = tempfile::tempdir().unwrap();
    fs::write(outside.path().join("secret"), "kept").unwrap();
    let session = session_of(&[("a.sh", "")]).await;
    let plant = "rmdir uploads; ln -s OUT uploads; ln -s OUT skills/kit; ln -s OUT outputs/folder; \
        ln -s OUT/secret outputs/file; ln -s OUT/new outputs/dangling; mkfifo outputs/fifo";
    session.ok("bash", command(&plant.replace("OUT", outside.path().to_str().unwrap()))).await;

    let workspace = session.workspace();
    assert_eq!(workspace.outputs().await.unwrap(), [""; 0]);
    assert!(workspace.upload("secret", "lost").await.is_err());
    for path in ["outputs/file", "outputs/folder/secret", "outputs/dangling", "outputs/fifo"] {
        assert!(workspace.read(path).await.is_err(), "{path}");
        session.error("read_file", json!({"path": path})).await;
        session.error("write_file", json!({"path": path, "content": "lost"})).await;
    }
    assert_has(&session.error(RUN, script("a.sh", &[])).await, "`skills/kit`");

    drop(session);
    assert_eq!(outside.path().read_dir().unwrap().count(), 1);
    assert_eq!(fs::read_to_string(outside.path().join("secret")).unwrap(), "kept");
}

#[tokio::test]
async fn no_path_leaves_the_workspace() {
    let parent = tempfile::tempdir().unwrap();
    let scripts = super::local().workspaces_in(parent.path());
    let session = crate::session::fixture::open(super::with_tools(super::kit(&[]), scripts)).await;
    let mut paths =
        vec![parent.path().join("x").display().to_string(), "../x".to_owned(), r"a\..\..\x".to_owned()];
    for path in &paths {
        assert_has(&session.error("write_file", json!({"path": path, "content": ""})).await, "outside");
    }
    for_each_seed(200, |rng| paths.push(format!("{}/../../{}", awkward_text(rng), awkward_text(rng))));
    for path in &paths {
        if session.workspace().write(path, path.as_str()).await.is_ok() {
            assert_eq!(session.workspace().read(path).await.unwrap(), path.as_bytes());
        }
    }
    assert_eq!(parent.path().read_dir().unwrap().count(), 1);
}

#[tokio::test]
async fn a_file_is_read_up_to_the_limit_and_refused_past_it() {
    let session = session_of(&[]).await;
    let resize = |size: u64| command(&format!("dd if=/dev/null of=sparse bs=1 seek={size}"));
    session.ok("bash", resize(256 << 20)).await;
    assert_eq!(session.workspace().read("sparse").await.unwrap().len(), 256 << 20);
    for size in [(256 << 20) + 1, 1 << 36] {
        session.ok("bash", resize(size)).await;
        assert_eq!(session.workspace().read("sparse").await.unwrap_err().kind(), ErrorKind::FileTooLarge);
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_name_that_is_not_utf8_does_not_hide_the_other_outputs() {
    let session = session_of(&[]).await;
    session.ok("bash", command(r"cd outputs; mkdir $'caf\xe9'; touch a $'b\xe9' $'caf\xe9/c'")).await;
    assert_eq!(session.workspace().outputs().await.unwrap(), ["outputs/a"]);
}
