//! Runs the other tests of scripts again: in each sandbox, and as a user who is not root.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{env, fs, thread};

use super::SANDBOX;
use crate::session::fixture::assert_has;

const NOBODY: u32 = 65534;

/// Slow tests of what the server does by itself, on which neither the sandbox nor the user has any effect.
const RUN_ONCE: [&str; 3] = [
    "--skip=a_file_is_read_up_to_the_limit",
    "--skip=a_client_with_more_connections",
    "--skip=none_takes_the_key_along_a_redirect",
];

/// Runs this test program as `command`, and checks that some tests ran and passed.
#[track_caller]
pub(super) fn assert_passes(command: &mut Command) {
    let output = command.output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && !printed.contains("running 0 tests"), "{printed}");
    assert_has(&printed, "test result: ok");
}

/// This test again, in a process of its own that has the variable `SKILLS_TEST_CHILD`.
pub(super) fn child(value: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command
        .args(["--include-ignored", "--exact", thread::current().name().unwrap()])
        .env("SKILLS_TEST_CHILD", value);
    command
}

fn as_this_user(sandbox: &str) {
    let mut command = Command::new(env::current_exe().unwrap());
    assert_passes(command.arg("scripts::").args(RUN_ONCE).env(SANDBOX, sandbox));
}

#[test]
#[ignore = "needs bubblewrap"]
fn isolated() {
    as_this_user("isolated");
}

#[test]
#[ignore = "needs Landlock"]
fn landlock() {
    as_this_user("landlock");
}

/// Under any other user, the tests above have done this.
#[test]
#[ignore = "needs bubblewrap, Landlock and Python"]
fn as_an_ordinary_user_if_this_is_root() {
    let folder = tempfile::tempdir().unwrap();
    if folder.path().metadata().unwrap().uid() != 0 {
        return;
    }
    // The build folder may be closed to that user.
    let program = folder.path().join("tests");
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
    assert!(Command::new("cp").arg(env::current_exe().unwrap()).arg(&program).status().unwrap().success());
    for (sandbox, tests) in [
        ("unconfined", &["scripts::"][..]),
        ("isolated", &["scripts::"]),
        ("landlock", &["scripts::"]),
        ("isolated", &["--ignored", "scripts::guarantees::", "scripts::limits::", "scripts::trust::"]),
        ("isolated", &["--ignored", "scripts::isolation::", "scripts::grants::", "scripts::landlock::"]),
        ("isolated", &["--ignored", "network::clients::"]),
    ] {
        let mut command = Command::new(&program);
        command.args(tests).args(RUN_ONCE).env(SANDBOX, sandbox);
        assert_passes(command.current_dir("/").uid(NOBODY).gid(NOBODY));
    }
}
