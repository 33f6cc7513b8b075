//! One tenant's conversation is no other's.

use serde_json::json;
use skills_runtime::{Caller, SessionError, SkillSet};

use super::bank::{Ledger, bank};
use crate::session::fixture::Expect;

#[tokio::test]
async fn a_snapshot_that_names_a_caller_can_be_resumed_by_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let (ledger, runtime) = (Ledger::new_in(&folder), bank().build().unwrap());
    let context_of = |tenant| ledger.context().with(Caller::new(tenant));
    let session = runtime.session(context_of("acme")).await;
    let pending = session.held("refund", json!({"cents": 5})).await;
    let state = || serde_json::from_value(json!(session.snapshot())).unwrap();

    for context in [context_of("globex"), ledger.context()] {
        assert!(matches!(runtime.resume(context.clone(), state()).await, Err(SessionError::OtherCaller)));
        let own_skills = runtime.resume_with(context, state(), &SkillSet::default()).await;
        assert!(matches!(own_skills, Err(SessionError::OtherCaller)));
    }
    let resumed = runtime.resume(context_of("acme"), state()).await.unwrap();
    assert_eq!(resumed.snapshot(), state());
    assert_eq!(resumed.resolve(pending, true).await.unwrap().text(), "refunded 5");
}

#[tokio::test]
async fn a_snapshot_that_names_none_takes_the_first_that_resumes_it() {
    let runtime = bank().build().unwrap();
    let state = runtime.session(skills_runtime::Context::new()).await.snapshot();
    let session =
        runtime.resume(skills_runtime::Context::new().with(Caller::new("acme")), state).await.unwrap();
    assert_eq!(json!(session.snapshot())["caller"], "acme");
}
