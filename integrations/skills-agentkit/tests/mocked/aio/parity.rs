//! The same calls get the same answers in the sandbox as on this machine.

use std::fs;

use serde_json::{Value, json};
use skills_runtime::{Scripts, Session};

use super::{RUN, bash, remote, script, self_hosted, toolkit, with_scripts};
use crate::support::{call, mock};

const FILES: &[(&str, &str)] = &[
    ("scripts/main.sh", ". scripts/lib.sh; greet; ./scripts/tool; cat \"$1\"; head -n 1 SKILL.md; pwd"),
    ("scripts/lib.sh", "greet() { echo hello; }\r\n"),
    ("scripts/tool", "#!/bin/sh\necho tool"),
    ("data/it's \"a\" $x\n.txt", "data\n"),
    ("empty.sh", ""),
    ("args.sh", r#"printf '[%s]' "$@""#),
    ("fails.sh", "echo out; printf 'bad \\377\\0' >&2; exit 70"),
    ("killed.sh", "kill -9 $$"),
    ("env.sh", "cat; env | grep -v '^PATH=\\|^_=\\|^SHLVL=' | sort"),
    ("missing", "#!/usr/bin/env no-such-interpreter"),
    ("slow.sh", "echo before; sleep 0.5; echo after >&2"),
    ("floods.sh", "yes \"$(printf '\\377')\" | head -c 5000000; yes | head -c 5000000 >&2; exit 7"),
];

/// Each answer starts with what is given beside its call, and is the same in both places but for the root.
async fn assert_same(calls: Vec<(&str, Value, &str)>) {
    let mock = mock();
    let open = async |scripts: Scripts| {
        let session =
            with_scripts(scripts.env("TOKEN", "a b='c'\n").env("odd.name", "1"), toolkit(FILES)).await;
        (bash(&session, "pwd").await, session)
    };
    let places = [open(Scripts::unconfined()).await, open(Scripts::remote(self_hosted(&mock))).await];
    for (tool, arguments, start) in calls {
        let answer = async |(root, session): &(String, Session)| {
            let answer = call(session, tool, arguments.clone()).await;
            answer.unwrap_or_else(|error| format!("error: {error}")).replace(root, "ROOT")
        };
        let (here, there) = (answer(&places[0]).await, answer(&places[1]).await);
        assert_eq!(here, there, "{tool}");
        assert!(there.starts_with(start), "{there}");
    }
    assert_eq!(mock.refusals(), [""; 0]);
}

#[tokio::test]
async fn scripts() {
    let args = ["a b", "$(echo x)", "'; ls", "*", "", "-n", "日本", "two\nlines\n", "A=b", "\\"];
    let long = "x".repeat(100_000);
    assert_same(vec![
        (
            RUN,
            script("scripts/main.sh", &["{baseDir}/data/it's \"a\" $x\n.txt"]),
            "exit code: 0\nstdout:\nhello\n",
        ),
        (RUN, script("scripts/tool", &[]), "exit code: 0\nstdout:\ntool"),
        (RUN, script("empty.sh", &[]), "exit code: 0"),
        (RUN, script("args.sh", &args), "exit code: 0\nstdout:\n[a b][$(echo x)]['; ls][*][][-n]"),
        (RUN, script("args.sh", &[&long, &long]), "exit code: 0"),
        (RUN, script("fails.sh", &[]), "error: exit code: 70\nstdout:\nout\nstderr:\nbad \u{fffd}"),
        (RUN, script("killed.sh", &[]), "error: exit code: 137"),
        (RUN, script("env.sh", &[]), "exit code: 0\nstdout:\n"),
        (RUN, script("missing", &[]), "error: the interpreter `no-such-interpreter` is not installed"),
        (RUN, script("slow.sh", &[]), "exit code: 0\nstdout:\nbefore\nstderr:\nafter"),
        (RUN, script("floods.sh", &[]), "error: exit code: 7\n"),
        ("bash", json!({"command": "seq 100000; rm -rf skills tmp home"}), "exit code: 0\nstdout:\n1\n2\n"),
        (RUN, script("scripts/tool", &[]), "exit code: 0\nstdout:\ntool"),
        ("bash", json!({"command": "touch tmp/a home/a outputs/a"}), "exit code: 0\nfiles made: `outputs/a`"),
    ])
    .await;
}

#[tokio::test]
async fn workspace_tools() {
    let path = "outputs/new/-it's $(a) & b+c?#\n.txt";
    let read = |path| json!({"path": path});
    let setup = "ln -s new outputs/link; ln -s ../a outputs/a; touch a; mkfifo fifo; truncate -s 17M big";
    assert_same(vec![
        ("write_file", json!({"path": path, "content": "one\r\ntwo\r\n"}), "Wrote 10 bytes"),
        ("edit_file", json!({"path": path, "old_string": "one\ntwo", "new_string": "1\n2"}), "Replaced 1"),
        ("read_file", read(path), "1\r\n2"),
        ("write_file", json!({"path": "uploads/empty", "content": ""}), "Wrote 0 bytes"),
        ("bash", json!({"command": setup}), "exit code: 0"),
        ("read_file", read("."), "a\nbig\noutputs/a\noutputs/new/-it's"),
        ("read_file", read("outputs/link"), "outputs/link/-it's"),
        ("read_file", read("uploads/empty"), "[`uploads/empty` is empty"),
        ("read_file", read("fifo"), "error: `fifo`: it is not a regular file"),
        ("read_file", read("big"), "error: `big`: it is larger than"),
        ("read_file", read("../jobs"), "error: `../jobs` is outside"),
        ("write_file", json!({"path": "outputs", "content": ""}), "error: `outputs`: is a directory"),
        ("bash", json!({"command": "no-such-command 2>/dev/null"}), "error: exit code: 127"),
    ])
    .await;
}

#[tokio::test]
async fn a_large_upload_comes_back_exactly() {
    let mock = mock();
    let session = remote(&mock, &[]).await;
    let (workspace, mut bytes) = (session.workspace(), vec![0; 1_300_000]);
    fastrand::Rng::with_seed(6).fill(&mut bytes);
    assert_eq!(workspace.upload("résumé.pdf", bytes.clone()).await.unwrap(), "uploads/résumé.pdf");
    bash(&session, "cp uploads/* outputs").await;
    assert_eq!(workspace.outputs().await.unwrap(), ["outputs/résumé.pdf"]);
    assert!(workspace.read("outputs/résumé.pdf").await.unwrap() == bytes);

    assert_eq!(workspace.read("gone/a").await.unwrap_err().kind(), std::io::ErrorKind::NotFound);
    let below_file = workspace.write("outputs/résumé.pdf/a/b", "").await;
    assert_eq!(below_file.unwrap_err().kind(), std::io::ErrorKind::NotADirectory);
}

#[tokio::test]
async fn a_planted_link_or_fifo_is_not_followed() {
    let mock = mock();
    let outside = mock.folder().join("outside");
    fs::create_dir(&outside).unwrap();
    fs::write(outside.join("secret"), "kept").unwrap();
    let session = remote(&mock, &[("a.sh", "")]).await;
    let plant = "rmdir uploads; ln -s OUT uploads; ln -s OUT skills/kit; ln -s OUT outputs/folder; \
        ln -s OUT/secret outputs/file; ln -s OUT/new outputs/dangling; ln -s loop outputs/loop; mkfifo outputs/fifo";
    bash(&session, &plant.replace("OUT", outside.to_str().unwrap())).await;

    let workspace = session.workspace();
    assert_eq!(workspace.outputs().await.unwrap(), [""; 0]);
    assert!(workspace.upload("secret", "lost").await.is_err());
    for name in ["file", "folder", "folder/secret", "dangling", "loop", "fifo"] {
        let path = format!("outputs/{name}");
        assert!(call(&session, "read_file", json!({"path": path})).await.is_err(), "{path}");
        assert!(workspace.write(&path, "lost").await.is_err(), "{path}");
    }
    assert!(call(&session, RUN, script("a.sh", &[])).await.unwrap_err().contains("`skills/kit`"));

    drop(session);
    crate::support::until(|| mock.folder().read_dir().unwrap().count() == 1).await;
    assert_eq!(outside.read_dir().unwrap().count(), 1);
    assert_eq!(fs::read_to_string(outside.join("secret")).unwrap(), "kept");
}
