//! What `Scripts::isolated()` gives and withholds, on files and sockets that each test makes.

use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::symlink;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::path::Path;
use std::{env, fs, thread};

use skills_runtime::{BuildError, Context, Grant, Scripts, Session};
use tempfile::TempDir;
use tokio::runtime::Handle;

use super::again::{assert_passes, child};
use super::processes::Mark;
use super::{RUN, command, kit, script, stdout, until_made, with_tools, write_program};
use crate::session::fixture::{Expect, assert_has, open, seconds};
use crate::session::tracing::log_of;

/// Its script `a.py` runs its argument as Python.
async fn isolated(scripts: Scripts) -> Session {
    open(with_tools(kit(&[("a.py", "import sys; from socket import *; exec(sys.argv[1])")]), scripts)).await
}

/// A folder that has the file `deep/f`.
fn outside() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("deep")).unwrap();
    fs::write(folder.path().join("deep/f"), "kept").unwrap();
    folder
}

fn at(folder: impl AsRef<Path>, line: &str) -> serde_json::Value {
    command(&line.replace("OUT", folder.as_ref().to_str().unwrap()))
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_host_path_does_not_exist_until_it_is_granted() {
    let outside = outside();
    let (deep, link) = (outside.path().join("deep"), outside.path().join("link"));
    symlink("deep", &link).unwrap();
    let closed = isolated(Scripts::isolated()).await;
    closed.ok("bash", at(&outside, "test ! -e OUT -a ! -e /home -a ! -e /root -a ! -e /sys")).await;

    let readable = isolated(Scripts::isolated().allow_read(&link)).await;
    assert_eq!(stdout(&readable.ok("bash", at(&outside, "cat OUT/link/f")).await), "kept");
    for line in ["touch OUT/deep/g", "touch OUT/g", "chmod 0 OUT/deep/f", "touch /g", "touch /etc/g"] {
        assert_has(&readable.error("bash", at(&outside, line)).await, "Read-only");
    }
    let writable = isolated(Scripts::isolated().allow_read(outside.path()).allow_write(&deep)).await;
    writable.ok("bash", at(&outside, "touch OUT/deep/g && ! touch OUT/g")).await;
    assert!(deep.join("g").exists());
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn tmp_is_the_sessions_and_the_rest_is_the_calls() {
    let runtime = with_tools(kit(&[]), Scripts::isolated()).build().unwrap();
    let (first, second) = (runtime.session(Context::new()).await, runtime.session(Context::new()).await);
    first.ok("bash", command("touch /tmp/f /dev/shm/f")).await;
    first.ok("bash", command("test -e /tmp/f -a ! -e /dev/shm/f")).await;
    assert_eq!(second.ok("bash", command("ls -A /tmp")).await, "exit code: 0");
    assert_eq!(stdout(&first.ok("bash", command("echo /proc/[0-9]*")).await), "/proc/1 /proc/2");
    let read_only = "grep -q ' /proc ro' /proc/self/mountinfo";
    first.ok("bash", command(read_only)).await;
    first.ok("bash", command("test $UID != 0 || grep -q ' /dev/null ro' /proc/self/mountinfo")).await;
    assert_eq!(stdout(&first.ok("bash", command("ls /proc/self/fd | xargs")).await), "0 1 2 3");
    assert!(first.ok("bash", command("seq 99999; seq 99999 >&2")).await.len() < 33 << 10);
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_planted_link_leads_no_later_call_outside() {
    let (outside, granted) = (outside(), outside());
    let session = isolated(Scripts::isolated().allow_read(granted.path().join("deep"))).await;
    let plant = "for f in skills tmp home uploads outputs; do rm -rf $f; ln -s OUT/deep $f; done; ln -s OUT/deep /tmp/l";
    session.ok("bash", at(&outside, plant)).await;
    assert_has(&session.error("bash", at(&granted, "mv OUT /tmp/moved")).await, "busy");
    session.ok(RUN, script("a.py", &["open('/tmp/new', 'w')"])).await;
    let look = "touch {.,tmp,home,skills,uploads,/tmp/l}/new; ! cat {.,*,/tmp,/tmp/l}/f";
    assert!(!session.ok("bash", command(look)).await.contains("kept"));
    drop(session);
    assert_eq!(outside.path().join("deep").read_dir().unwrap().count(), 1);
}

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn a_script_has_sockets_and_pools_of_its_own() {
    let session = isolated(Scripts::isolated()).await;
    for code in [
        "s = create_server(('127.0.0.1', 0)); create_connection(s.getsockname())",
        "s = socket(AF_UNIX); s.bind('/tmp/s'); s.listen(); socket(AF_UNIX).connect('/tmp/s')",
        "import multiprocessing as m; assert m.get_context('fork').Pool(2).map(abs, [-1]) == [1]",
    ] {
        session.ok(RUN, script("a.py", &[code])).await;
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap and Chromium"]
async fn a_browser_works_under_the_default_limits() {
    let line = "echo '<script>document.write(6 * 7)</script>' > a.html
        chromium --headless --no-sandbox --dump-dom --screenshot=outputs/a.png a.html";
    let answer = isolated(Scripts::isolated().timeout(seconds(300))).await.ok("bash", command(line)).await;
    assert_has(&answer, "<body>42");
    assert_has(&answer, "files made: `outputs/a.png`");
}

#[tokio::test]
#[ignore = "needs bubblewrap, Python and Linux 6.12"]
async fn the_hosts_sockets_are_closed_and_a_grant_opens_only_the_internet() {
    let (tcp, name) = (TcpListener::bind("127.0.0.1:0").unwrap(), Mark::new("socket").0);
    let _unix = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
    let internet = format!("create_connection(('localhost', {}))", tcp.local_addr().unwrap().port());
    let local = format!("socket(AF_UNIX).connect('\\0{name}')");

    let closed = isolated(Scripts::isolated()).await;
    for code in [&internet, &local] {
        assert_has(&closed.error(RUN, script("a.py", &[code])).await, "Error");
    }
    tcp.set_nonblocking(true).unwrap();
    assert_eq!(tcp.accept().unwrap_err().kind(), ErrorKind::WouldBlock);

    let online = isolated(Scripts::isolated().allow_network()).await;
    online.ok(RUN, script("a.py", &[&internet])).await;
    assert_has(&online.error(RUN, script("a.py", &[&local])).await, "not permitted");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs bubblewrap"]
async fn every_process_ends_with_the_call_but_not_with_the_thread_that_made_it() {
    let (session, mark) =
        (isolated(Scripts::isolated().env("KEY", "mark-of-a-secret")).await, Mark::new("setsid"));
    let line =
        "setsid sh -c 'touch tmp/started; sleep 600; :' OUT & until [ -e tmp/go ]; do sleep 0.01; done";
    let (mut call, runtime) = (Box::pin(session.call("bash", at(&mark.0, line))), Handle::current());
    let start = || {
        let started = until_made(&session, "tmp/started");
        runtime.block_on(async {
            tokio::select! { _ = &mut call => panic!(), () = started => {} }
        });
    };
    thread::scope(|scope| scope.spawn(start).join().unwrap());
    assert!(mark.is_running() && !Mark("mark-of-a-secret".to_owned()).is_running());
    session.workspace().write("tmp/go", "").await.unwrap();
    assert_eq!(call.await.unwrap().text(), "exit code: 0");
    mark.assert_ends().await;
}

#[test]
fn without_bubblewrap_the_build_says_how_to_get_it() {
    if env::var_os("SKILLS_TEST_CHILD").is_none() {
        return assert_passes(child("").env("PATH", "/no/such/folder"));
    }
    let error = with_tools(kit(&[]), Scripts::isolated()).build().unwrap_err();
    assert!(matches!(error, BuildError::SandboxUnavailable(_)), "{error}");
    assert_has(&error.to_string(), "apt install bubblewrap");
}

#[tokio::test]
#[ignore = "needs bubblewrap and Landlock"]
async fn the_default_is_bubblewrap_and_with_an_old_one_landlock() {
    let root = async || stdout(&isolated(Scripts::sandboxed()).await.ok("bash", command("pwd")).await);
    if env::var_os("SKILLS_TEST_CHILD").is_none() {
        assert_eq!(root().await, "/session/workspace");
        let folder = tempfile::tempdir().unwrap();
        let old = "#!/bin/sh\necho 'bwrap: Unknown option --disable-userns' >&2; exit 1";
        write_program(&folder.path().join("bwrap"), old);
        return assert_passes(child("").env("PATH", format!("{}:/usr/bin:/bin", folder.path().display())));
    }
    let log = log_of(async || {
        for _ in 0..2 {
            assert_ne!(root().await, "/session/workspace");
        }
    })
    .await;
    assert_eq!(log.matches("under Landlock").count(), 1, "{log}");
    assert_has(&log, "too old");
    let granting = with_tools(kit(&[]), Scripts::sandboxed().for_skill("kit", Grant::new()));
    assert_has(&granting.build().unwrap_err().to_string(), "takes bubblewrap");
}

#[test]
fn a_grant_that_would_undo_the_isolation_fails_the_build() {
    let outside = outside();
    for (scripts, cause) in [
        (Scripts::isolated().allow_write("/tmp"), "`/tmp` of their own"),
        (Scripts::isolated().allow_read("/"), "of their own"),
        (
            Scripts::isolated().allow_read(outside.path()).workspaces_in(outside.path().join("deep")),
            "every session's",
        ),
        (Scripts::landlock().allow_read(outside.path()).workspaces_in(outside.path()), "every session's"),
        (Scripts::isolated().allow_read("/no/such/folder"), "/no/such/folder"),
    ] {
        assert_has(&with_tools(kit(&[]), scripts).build().unwrap_err().to_string(), cause);
    }
}
