//! A real process is killed at each step of an approval, and another approves the same call again.

use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, thread};

use serde::{Deserialize, Serialize};
use skills_runtime::{ApprovalStore, EventKind, FolderStore, async_trait};

use super::bank::{Ledger, bank};
use crate::session::fixture::assert_has;

const JOB: &str = "SKILLS_TEST_APPROVAL_JOB";
const STOPPED: &str = "stopped, and waiting to be killed";

/// Where the process is killed, and then the answer to a second approval and what has been paid in all.
const STEPS: [(&str, &str, u64); 7] = [
    ("before the approval is recorded", "refunded 5", 5),
    ("after the approval is recorded", "refunded 5", 5),
    ("before the claim", "refunded 5", 5),
    ("after the claim", "outcome is unknown", 0),
    ("as the tool starts", "outcome is unknown", 0),
    ("after the tool has paid", "outcome is unknown", 5),
    ("after the answer is recorded", "refunded 5", 5),
];

/// What the process that is to be killed must do.
#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    /// Where the store is.
    pub(super) address: String,
    ledger: std::path::PathBuf,
    snapshot: String,
    step: usize,
}

impl Job {
    /// Set if this process is the one that is to be killed.
    pub(super) fn of_this_process() -> Option<Self> {
        env::var(JOB).ok().map(|job| serde_json::from_str(&job).unwrap())
    }

    pub(super) async fn approve(self, store: impl ApprovalStore + 'static) {
        let store = Arc::new(Stopping { store, steps_left: self.step.into() });
        let runtime = bank().approval_store(store.clone()).on_event(move |_, event| {
            if event.kind == EventKind::Start {
                store.step();
            }
        });
        let session = Ledger(self.ledger).resume(&runtime.build().unwrap(), &self.snapshot).await;
        session.resolve(session.pending().remove(0), true).await.unwrap();
    }
}

struct Stopping<S> {
    store: S,
    steps_left: AtomicUsize,
}

impl<S> Stopping<S> {
    fn step(&self) {
        if self.steps_left.fetch_sub(1, Ordering::Relaxed) == 0 {
            println!("{STOPPED}");
            loop {
                thread::park();
            }
        }
    }
}

#[async_trait]
impl<S: ApprovalStore> ApprovalStore for Stopping<S> {
    async fn read(&self, id: &str) -> io::Result<Vec<String>> {
        self.store.read(id).await
    }

    async fn append(&self, id: &str, position: usize, entry: &str) -> io::Result<bool> {
        self.step();
        let is_added = self.store.append(id, position, entry).await;
        self.step();
        is_added
    }
}

/// Runs the test named `test` in another process for each step, where it must do its [`Job`].
pub(super) async fn kill_at_each_step(test: &str, address: &str, store: impl ApprovalStore + 'static) {
    let runtime = bank().approval_store(store).build().unwrap();
    for (step, (when, answer, paid)) in STEPS.into_iter().enumerate() {
        let folder = tempfile::tempdir().unwrap();
        let ledger = Ledger::new_in(&folder);
        let (pending, snapshot) = ledger.hold(&runtime, 5).await;
        let job =
            Job { address: address.to_owned(), ledger: ledger.0.clone(), snapshot: snapshot.clone(), step };
        let mut child = Command::new(env::current_exe().unwrap())
            .args([test, "--exact", "--include-ignored", "--no-capture"])
            .env(JOB, serde_json::to_string(&job).unwrap())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let has_stopped = lines.any(|line| line.unwrap().contains(STOPPED));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(has_stopped, "{when}");

        let session = ledger.resume(&runtime, &snapshot).await;
        assert_has(session.resolve(pending, true).await.unwrap().text(), answer);
        assert_eq!(ledger.paid(), paid, "{when}");
    }
}

#[tokio::test]
async fn in_a_folder() {
    if let Some(job) = Job::of_this_process() {
        let store = FolderStore::new(&job.address);
        return job.approve(store).await;
    }
    let folder = tempfile::tempdir().unwrap();
    let address = folder.path().to_str().unwrap();
    kill_at_each_step("approvals::crashes::in_a_folder", address, FolderStore::new(address)).await;
}
