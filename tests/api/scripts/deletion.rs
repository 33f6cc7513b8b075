//! A workspace goes with its session, and a large one does not hold up the executor.

use std::sync::mpsc;
use std::time::Duration;

use skills_runtime::Session;
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

use super::{command, kit, local, with_tools};
use crate::session::fixture::{Expect, open};

// Each of these is more than is deleted in place.
const MANY_FILES: &str = "seq 600 | xargs touch";
const MANY_FOLDERS: &str = "seq 600 | xargs mkdir";
const LARGE_FILE: &str = "dd if=/dev/null of=large bs=1048576 seek=1000";

/// A runtime with one blocking thread, and a session that has run `line` in a workspace in the folder returned.
fn filled(line: &str) -> (Runtime, Session, TempDir) {
    let parent = tempfile::tempdir().unwrap();
    let runtime = Builder::new_current_thread().enable_all().max_blocking_threads(1).build().unwrap();
    let scripts = local().workspaces_in(parent.path());
    let session = runtime.block_on(open(with_tools(kit(&[]), scripts)));
    runtime.block_on(session.ok("bash", command(line)));
    (runtime, session, parent)
}

/// Keeps the blocking thread busy until the value returned is dropped.
fn occupy(runtime: &Runtime) -> mpsc::Sender<()> {
    let (release, released) = mpsc::channel();
    runtime.spawn_blocking(move || released.recv_timeout(Duration::from_mins(1)));
    release
}

fn is_empty(parent: &TempDir) -> bool {
    parent.path().read_dir().unwrap().next().is_none()
}

#[test]
fn a_small_one_is_gone_at_once() {
    let (runtime, session, parent) = filled("mkdir -p a/b/c; touch a/b/c/d");
    let _busy = occupy(&runtime);
    runtime.block_on(async { drop(session) });
    assert!(is_empty(&parent));
}

#[test]
fn a_large_one_is_left_to_a_blocking_thread() {
    for line in [MANY_FOLDERS, LARGE_FILE] {
        let (runtime, session, parent) = filled(line);
        let busy = occupy(&runtime);
        runtime.block_on(async { drop(session) });
        assert!(!is_empty(&parent), "{line}");
        drop(busy);
        // The one thread takes its tasks in order.
        runtime.block_on(runtime.spawn_blocking(|| ())).unwrap();
        assert!(is_empty(&parent), "{line}");
    }
}

#[test]
fn none_is_left_when_the_runtime_shuts_down() {
    let (runtime, session, parent) = filled(MANY_FILES);
    runtime.block_on(async { drop(session) });
    drop(runtime);
    assert!(is_empty(&parent));

    let (runtime, session, parent) = filled(MANY_FILES);
    runtime.spawn(async move {
        let _session = session;
        std::future::pending::<()>().await;
    });
    drop(runtime);
    assert!(is_empty(&parent));
}

#[test]
fn none_is_left_after_the_runtime_or_without_one() {
    for is_entered in [true, false] {
        let (runtime, session, parent) = filled(MANY_FILES);
        let handle = runtime.handle().clone();
        drop(runtime);
        let _entered = is_entered.then(|| handle.enter());
        drop(session);
        assert!(is_empty(&parent));
    }
}
