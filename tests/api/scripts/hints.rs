//! A failure that looks like a sandbox's doing logs the setting that would allow it.

use std::fs;
use std::net::TcpListener;

use skills_runtime::Scripts;

use super::{RUN, command, kit, script, with_tools};
use crate::session::fixture::{Expect, assert_has, open};
use crate::session::tracing::log_of;

#[tokio::test]
#[ignore = "needs bubblewrap, Landlock and Python"]
async fn it_names_the_setting_and_nothing_else_of_the_output() {
    let (outside, listener) = (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let file = outside.path().join("f");
    fs::write(&file, "").unwrap();
    let (file, port) = (file.display(), listener.local_addr().unwrap().port());
    let hidden_interpreter = format!("#!{}", std::env::current_exe().unwrap().display());

    for (scripts, own_line, own_setting) in [
        (Scripts::isolated(), "touch /etc/x", "allow_write(\"/etc/x\")"),
        (Scripts::landlock(), "python3 -c 'import multiprocessing as m; m.Lock()'", "Scripts::isolated()"),
    ] {
        let session = open(with_tools(kit(&[("a", &hidden_interpreter)]), scripts)).await;
        for (line, setting) in [
            (format!("cat {file}"), format!("allow_read(\"{file}\")")),
            (format!(": < /dev/tcp/127.0.0.1/{port}"), "allow_network()".to_owned()),
            (own_line.to_owned(), own_setting.to_owned()),
        ] {
            let line = command(&format!("echo private >&2; {line}"));
            let log = log_of(async || drop(session.error("bash", line).await)).await;
            assert_has(&log, &setting);
            assert!(!log.contains("private"), "{log}");
        }
        assert_has(&log_of(async || drop(session.error(RUN, script("a", &[])).await)).await, "`interpreter(");
        let log = log_of(async || drop(session.error("bash", command("cat no-such-file")).await)).await;
        assert!(!log.contains("WARN"), "{log}");
    }
}
