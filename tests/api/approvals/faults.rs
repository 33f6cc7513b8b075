//! A store that fails, or does not know a call.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;
use skills_runtime::{ApprovalStore, FolderStore, Guardrail, Interrupt, Tool, Verdict, async_trait};

use super::bank::{Ledger, bank};
use crate::session::fixture::{Expect, assert_has, open_with};

#[derive(Clone, Copy)]
enum Fault {
    Error,
    Panic,
    Hang,
}

/// A store whose operation number `failing` goes wrong.
struct Flaky {
    store: FolderStore,
    operations: AtomicUsize,
    failing: usize,
    fault: Fault,
}

impl Flaky {
    async fn operate(&self) -> io::Result<()> {
        match (self.operations.fetch_add(1, Ordering::Relaxed) == self.failing).then_some(self.fault) {
            None => Ok(()),
            Some(Fault::Error) => Err(io::Error::other("it is down")),
            Some(Fault::Panic) => panic!("it is broken"),
            Some(Fault::Hang) => std::future::pending().await,
        }
    }
}

#[async_trait]
impl ApprovalStore for Flaky {
    async fn read(&self, id: &str) -> io::Result<Vec<String>> {
        self.operate().await?;
        self.store.read(id).await
    }

    async fn append(&self, id: &str, position: usize, entry: &str) -> io::Result<bool> {
        self.operate().await?;
        self.store.append(id, position, entry).await
    }
}

#[tokio::test(start_paused = true)]
async fn a_store_that_fails_runs_nothing_and_loses_nothing() {
    // The operations are: hold, read, approve, claim and answer.
    for (failing, fault) in
        (0..5).flat_map(|n| [Fault::Error, Fault::Panic, Fault::Hang].map(|fault| (n, fault)))
    {
        let folder = tempfile::tempdir().unwrap();
        let ledger = Ledger::new_in(&folder);
        let store = Flaky { store: FolderStore::new(&folder), operations: 0.into(), failing, fault };
        let session = bank().approval_store(store).build().unwrap().session(ledger.context()).await;
        if failing == 0 {
            assert!(matches!(
                session.call("refund", json!({"cents": 5})).await,
                Err(Interrupt::StoreFailed(_))
            ));
        }
        let pending = session.held("refund", json!({"cents": 5})).await;
        if (1..4).contains(&failing) {
            assert!(matches!(session.resolve(&pending, true).await, Err(Interrupt::StoreFailed(_))));
        }
        assert_eq!((ledger.paid(), session.pending()), (0, vec![pending.clone()]));
        assert_eq!(session.resolve(&pending, true).await.unwrap().text(), "refunded 5");
        let again = session.resolve(&pending, true).await.unwrap();
        assert_has(again.text(), if failing == 4 { "outcome is unknown" } else { "refunded 5" });
        assert_eq!(ledger.paid(), 5);
    }
}

#[tokio::test]
async fn with_no_store_another_runtime_can_only_deny() {
    let folder = tempfile::tempdir().unwrap();
    let ledger = Ledger::new_in(&folder);
    let (pending, snapshot) = ledger.hold(&bank().build().unwrap(), 5).await;
    let session = ledger.resume(&bank().build().unwrap(), &snapshot).await;
    assert_eq!(session.resolve(&pending, true).await, Err(Interrupt::UnknownCall(pending.id().to_owned())));
    assert_eq!(session.pending().len(), 1);
    assert_has(session.resolve(&pending, false).await.unwrap().text(), "denied");
    assert_eq!((ledger.paid(), session.pending().len()), (0, 0));
}

#[tokio::test]
async fn memory_forgets_settled_calls_before_one_that_waits() {
    let print = Tool::new("print", "Prints.", |_, ()| async { Ok::<_, String>("done") });
    let session =
        open_with(print.guardrail(Guardrail::input("clerk", |_| async { Verdict::ask("sure?") }))).await;
    let waiting = session.held("print", json!({})).await;
    let (oldest, long) = (session.held("print", json!({})).await, "x".repeat(22 << 20));
    session.resolve(&oldest, false).await.unwrap();
    for _ in 0..3 {
        let pending = session.held("print", json!({})).await;
        session.resolve(pending, skills_runtime::Decision::deny(long.as_str())).await.unwrap();
    }
    assert_has(session.resolve(&oldest, true).await.unwrap().text(), "settled already");
    assert_eq!(session.resolve(&waiting, true).await.unwrap().text(), "done");
}
