//! What `Scripts::landlock()` gives and withholds, on files and ports that each test makes.

use std::fs;
use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::Command;

use skills_runtime::{Context, Scripts, Session};

use super::{RUN, command, kit, script, stdout, with_tools};
use crate::session::fixture::{Expect, assert_has, open};

const DENIED: &str = "Permission denied";

/// Its script `a.py` runs its argument as Python.
async fn confined(scripts: Scripts) -> Session {
    open(with_tools(kit(&[("a.py", "import sys; from socket import *; exec(sys.argv[1])")]), scripts)).await
}

#[tokio::test]
#[ignore = "needs Landlock"]
async fn files_outside_are_closed_until_granted() {
    let outside = tempfile::tempdir().unwrap();
    fs::write(outside.path().join("f"), "kept").unwrap();
    let at = |line: &str| command(&line.replace("OUT", outside.path().to_str().unwrap()));
    let reads = ["cat OUT/f", "ls OUT", "ln -s OUT/f link; cat link"];
    let writes = ["echo x >> OUT/f", "truncate -s 0 OUT/f", "touch OUT/g", "mkdir OUT/d", "rm OUT/f"];

    let closed = confined(Scripts::landlock()).await;
    let readable = confined(Scripts::landlock().allow_read(outside.path())).await;
    for line in reads {
        assert_has(&closed.error("bash", at(line)).await, DENIED);
        readable.ok("bash", at(line)).await;
    }
    for session in [&closed, &readable] {
        for line in writes {
            assert_has(&session.error("bash", at(line)).await, DENIED);
        }
        session.error("bash", at("ln OUT/f hard")).await;
    }
    assert_eq!(fs::read_to_string(outside.path().join("f")).unwrap(), "kept");

    let writable = confined(Scripts::landlock().allow_write(outside.path())).await;
    for line in writes {
        writable.ok("bash", at(line)).await;
    }
}

#[tokio::test]
#[ignore = "needs Landlock"]
async fn ordinary_shell_work_goes_on() {
    let line =
        "echo a > /dev/null; f=$(mktemp); echo b > $f; mv $f ~/f; cat ~/f <(echo c) - <<< d > /dev/stdout";
    assert_eq!(stdout(&confined(Scripts::landlock()).await.ok("bash", command(line)).await), "b\nc\nd");
}

#[tokio::test]
#[ignore = "needs Landlock"]
async fn another_sessions_workspace_is_closed() {
    let runtime = with_tools(kit(&[]), Scripts::landlock()).build().unwrap();
    let (first, second) = (runtime.session(Context::new()).await, runtime.session(Context::new()).await);
    let root = stdout(&first.ok("bash", command("echo private > f; pwd")).await);
    assert_has(&second.error("bash", command(&format!("cat {root}/f"))).await, DENIED);
}

#[tokio::test]
#[ignore = "needs Landlock, and Linux 6.12 for signals"]
async fn another_process_can_be_neither_read_nor_signalled() {
    let mut other = Command::new("sleep").arg("600").spawn().unwrap();
    let session = confined(Scripts::landlock()).await;
    let read = session.call("bash", command(&format!("cat /proc/{}/cmdline", other.id()))).await;
    let signalled = session.call("bash", command(&format!("kill {}", other.id()))).await;
    other.kill().unwrap();
    other.wait().unwrap();
    assert_has(read.unwrap().text(), DENIED);
    assert_has(signalled.unwrap().text(), "not permitted");
}

#[tokio::test]
#[ignore = "needs Landlock"]
async fn the_path_keeps_only_what_can_be_read() {
    let hidden = tempfile::tempdir().unwrap();
    fs::copy("/bin/false", hidden.path().join("bash")).unwrap();
    let scripts = Scripts::landlock().env("PATH", format!("{}:.:/bin", hidden.path().display()));
    assert_eq!(stdout(&confined(scripts).await.ok("bash", command("echo $PATH")).await), "/bin");
}

#[tokio::test]
#[ignore = "needs Landlock and Python"]
async fn no_socket_reaches_out_and_a_grant_opens_only_the_internet() {
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let (tcp_port, udp_port) = (tcp.local_addr().unwrap().port(), udp.local_addr().unwrap().port());
    let folder = tempfile::tempdir().unwrap();
    let (stream, datagram) = (folder.path().join("stream"), folder.path().join("datagram"));
    let _bound = (UnixListener::bind(&stream).unwrap(), UnixDatagram::bind(&datagram).unwrap());
    let internet = [
        format!("create_connection(('localhost', {tcp_port}))"),
        format!("socket(AF_INET, SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp_port}))"),
    ];
    let multipath = format!("socket(AF_INET, SOCK_STREAM, 262).connect(('127.0.0.1', {tcp_port}))");
    let local = [
        format!("socket(AF_UNIX).connect('{}')", stream.display()),
        format!("socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b'x', '{}')", datagram.display()),
        // 425 is `io_uring_setup`.
        "import ctypes as c, os; c.CDLL(None, use_errno=True).syscall(425, 1, c.create_string_buffer(120)); \
         sys.exit(os.strerror(c.get_errno()))"
            .to_owned(),
    ];

    let closed = confined(Scripts::landlock()).await;
    for code in internet.iter().chain([&multipath]).chain(&local) {
        assert_has(&closed.error(RUN, script("a.py", &[code])).await, DENIED);
    }
    tcp.set_nonblocking(true).unwrap();
    assert_eq!(tcp.accept().unwrap_err().kind(), ErrorKind::WouldBlock);

    let online = confined(Scripts::landlock().allow_network()).await;
    for code in &internet {
        online.ok(RUN, script("a.py", &[code])).await;
    }
    assert_eq!(udp.recv(&mut [0; 8]).unwrap(), 1);
    for code in &local {
        assert_has(&online.error(RUN, script("a.py", &[code])).await, DENIED);
    }
}

#[tokio::test]
#[ignore = "needs Landlock and Python"]
async fn a_tree_of_any_depth_is_deleted() {
    let session = confined(Scripts::landlock()).await;
    let root = stdout(&session.ok("bash", command("pwd")).await);
    let dig = script("a.py", &["import os\nfor _ in range(5000): os.mkdir('d'); os.chdir('d')"]);
    assert_has(&session.error(RUN, dig).await, "disk limit");
    drop(session);
    assert!(!fs::exists(root).unwrap());
}
