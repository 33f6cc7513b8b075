//! The stored forms. Programs have stored the samples here: never edit one, and give a new version its own.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use skills_runtime::{ApprovalStore, Caller, FolderStore, Interrupt, SessionError, SessionState};

use super::bank::{Ledger, bank};
use crate::session::fixture::assert_has;

const SNAPSHOT_3: &str = include_str!("snapshot-v3.json");

/// `store` has the calls of the version 3 snapshot: one waits, one is denied, one is claimed and one is answered.
pub(super) async fn sample_opens_whole(store: impl ApprovalStore + 'static) {
    let folder = tempfile::tempdir().unwrap();
    let (ledger, runtime) = (Ledger::new_in(&folder), bank().approval_store(store).build().unwrap());
    let context = ledger.context().with(Caller::new("acme"));
    let state: SessionState = serde_json::from_str(SNAPSHOT_3).unwrap();
    assert_eq!(json!(state), SNAPSHOT_3.parse::<Value>().unwrap());
    assert!(matches!(
        runtime.resume(context.clone(), state.clone()).await,
        Err(SessionError::WorkspaceNotKept)
    ));

    let session = runtime.resume(context, state.without_workspace()).await.unwrap();
    let mut answers = Vec::new();
    for pending in session.pending() {
        answers.push(session.resolve(pending, true).await.unwrap());
    }
    let expected = ["refunded 1", "was not run: disputed", "outcome is unknown", "refunded 4", "refunded 70"];
    assert_eq!(answers.len(), expected.len());
    answers.iter().zip(expected).for_each(|(answer, part)| assert_has(answer.text(), part));
    assert_eq!((answers[3].images().len(), answers[3].files().collect()), (1, vec!["outputs/receipt.pdf"]));
    assert_eq!(ledger.paid(), 71);
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}

#[tokio::test]
async fn a_folder_of_version_1_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("api/approvals/folder-v1"), folder.path());
    sample_opens_whole(FolderStore::new(&folder)).await;
}

#[tokio::test]
async fn an_entry_that_is_newer_or_damaged_runs_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (ledger, store) = (Ledger::new_in(&folder), FolderStore::new(&folder));
    let runtime = bank().approval_store(store.clone()).build().unwrap();
    for (entry, cause) in
        [(r#"{"version": 2}"#, "newer format version 2"), ("", "damaged"), ("[]", "damaged")]
    {
        let (pending, snapshot) = ledger.hold(&runtime, 5).await;
        store.append(pending.id(), 1, entry).await.unwrap();
        let result = ledger.resume(&runtime, &snapshot).await.resolve(pending, true).await;
        assert!(matches!(&result, Err(Interrupt::StoreFailed(why)) if why.contains(cause)), "{result:?}");
    }
    assert_eq!(ledger.paid(), 0);
}

#[tokio::test]
async fn a_call_of_an_old_snapshot_waits_for_a_store_even_if_it_is_saved_again() {
    let folder = tempfile::tempdir().unwrap();
    let ledger = Ledger::new_in(&folder);
    let session = ledger.resume(&bank().build().unwrap(), include_str!("snapshot-v2.json")).await;
    let pending = session.pending().remove(0);
    assert_has(&session.resolve(&pending, true).await.unwrap_err().to_string(), "set `approval_store`");

    let runtime = bank().approval_store(FolderStore::new(&folder)).build().unwrap();
    let session = ledger.resume(&runtime, &json!(session.snapshot()).to_string()).await;
    assert_eq!(session.resolve(&pending, true).await.unwrap().text(), "refunded 70");
}
