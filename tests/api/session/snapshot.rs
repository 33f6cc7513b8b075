//! Snapshots: their stored form, and that a session goes on from one as if it had never stopped.

use fastrand::Rng;
use serde_json::{Value, json};
use skills_runtime::{
    Activation, FolderStore, Interrupt, Session, SessionState, SkillGovernance, SkillRuntimeBuilder,
};

use super::fixture::{
    Expect, assert_has, billing, context, hooked, moved, obedient, open, research, runtime,
};
use crate::support::{awkward_text, for_each_seed};

/// Programs have stored this form. Never edit the file; a new version gets one of its own.
const VERSION_1: &str = include_str!("snapshot-v1.json");

fn shop() -> SkillRuntimeBuilder {
    let billing = billing().checklist_item("number", "Confirm it").checklist_item("tell", "Tell them");
    let research = research().governance(SkillGovernance::new().with_max_retries(1));
    hooked(runtime([billing.guardrail(obedient()), research])).checklist(true)
}

#[tokio::test]
async fn version_1_opens_whole() {
    let (state, folder) = (serde_json::from_str(VERSION_1).unwrap(), tempfile::tempdir().unwrap());
    let session = shop()
        .approval_store(FolderStore::new(&folder))
        .build()
        .unwrap()
        .resume(context(), state)
        .await
        .unwrap();
    assert_eq!(session.active_skills(), ["billing", "research"]);
    let prompt = session.system_prompt("");
    assert!(prompt.contains("Rules of billing.") && !prompt.contains("Rules of research."), "{prompt}");
    assert_eq!(session.open_items().iter().map(skills_runtime::OpenItem::id).collect::<Vec<_>>(), ["tell"]);
    assert_eq!(session.offered(), ["update_check_list", "pay"]);
    assert_eq!(session.call("pay", json!({})).await, Err(Interrupt::Aborted("fraud".to_owned())));
    let mut migrated: Value = VERSION_1.parse().unwrap();
    migrated["version"] = 3.into();
    migrated["conversation"] = migrated["pending"][0]["id"].clone();
    let held = migrated["pending"][0].as_object_mut().unwrap();
    held.remove("passed");
    held.extend([("guardrail".to_owned(), json!("obedient")), ("legacy".to_owned(), json!(true))]);
    assert_eq!(json!(session.snapshot()), migrated);

    session.start_run().await;
    let pending = session.pending().remove(0);
    assert_eq!((pending.id(), pending.reason()), ("6f1c0f0e-3a52-4d0b-9a57-0c1f6d2b7e44", "a large refund"));
    assert_eq!(session.resolve(pending, true).await.unwrap().text(), "paid");
    assert_eq!(session.ran(), ["pay"], "no hook fires again");
}

#[test]
fn one_that_is_damaged_or_newer_is_a_clear_error() {
    let error = |text: &str| serde_json::from_str::<SessionState>(text).unwrap_err().to_string();
    let sample: Value = VERSION_1.parse().unwrap();
    let twice = |key: &str| json!([sample[key][0], sample[key][0]]);
    for (key, value, message) in [
        ("version", json!(4), "has the newer format version 4"),
        ("version", json!(0), "damaged: it has no valid `version`"),
        ("version", json!("1"), "damaged: it has no valid `version`"),
        ("active", json!([{"skill": "billing"}]), "damaged: active[0]: missing field"),
        ("failures", json!({"find": -1}), "damaged: failures.find"),
        ("pending", twice("pending"), "damaged: an approval is in it twice"),
        ("abortd", json!("fraud"), "unknown field `abortd`"),
    ] {
        let mut changed = sample.clone();
        changed[key] = value;
        assert_has(&error(&changed.to_string()), message);
    }
    for text in ["null", "[]", "{}", r#"{"version": 1}"#] {
        assert_has(&error(text), "damaged");
    }
    for end in 0..VERSION_1.trim_end().len() {
        assert_has(&error(&VERSION_1[..end]), "EOF");
    }
}

#[tokio::test]
async fn predicates_are_asked_again_and_a_skill_may_be_gone() {
    let session = open(shop()).await;
    session.ok("pay", json!({})).await;
    for runtime in [shop().enabled("billing", |_| false), runtime([research()])] {
        let resumed = moved(&session, runtime).await;
        assert_eq!(resumed.system_prompt("Base."), "Base.");
        assert_eq!(resumed.offered(), ["find"]);
        assert_eq!(moved(&resumed, shop()).await.active_skills(), ["billing"]);
    }
}

#[tokio::test]
async fn the_deepest_arguments_that_parse_leave_a_snapshot_that_parses() {
    let arguments = format!(r#"{{"ask": "sure?", "deep": {}{}}}"#, "[".repeat(126), "]".repeat(126));
    let session = open(shop()).await;
    let _ = session.call("pay", arguments.parse().unwrap()).await;
    assert_eq!(moved(&session, shop()).await.snapshot(), session.snapshot());
}

/// Does one thing that `rng` picks, and tells all that can then be seen but the random ids.
async fn step(session: &Session, rng: &mut Rng) -> String {
    let (name, id) = (["billing", "research"][rng.usize(..2)], ["number", "tell"][rng.usize(..2)]);
    let call = async |tool, arguments| session.call(tool, arguments).await.map_err(|stop| stop.to_string());
    let answer = match (rng.u8(..12), rng.choice(session.pending())) {
        (0, _) => format!("{:?}", session.start_run().await),
        (1, _) => format!("{:?}", session.activate(name).await),
        (2, _) => format!("{:?}", call("load_skill", json!({"name": name})).await),
        (3, _) => format!("{:?}", call("pay", json!({"abort": awkward_text(rng)})).await),
        (4 | 5, _) => format!("{:?}", call("find", json!({"fail": "no"})).await),
        (6 | 7, _) => {
            format!(
                "{:?}",
                call("update_check_list", json!({"name": name, "id": id, "done": rng.bool()})).await
            )
        }
        (8 | 9, Some(pending)) => format!("{:?}", session.resolve(pending, rng.bool()).await),
        _ => format!("{:?}", call("pay", json!({"ask": awkward_text(rng), "say": awkward_text(rng)})).await),
    };
    let pending: Vec<_> = session.pending().iter().map(|pending| pending.arguments().clone()).collect();
    let seen = (session.system_prompt(""), session.offered(), session.open_items(), session.ran(), pending);
    format!("{answer} {seen:?}")
}

#[test]
fn a_session_that_moves_after_every_step_acts_like_one_that_stays() {
    let tokio =
        tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    for_each_seed(40, |rng| {
        let mode = [Activation::Lazy, Activation::Eager, Activation::OnLoad][rng.usize(..3)];
        let shop = shop().discovery(true).activation(mode);
        tokio.block_on(async {
            let runtime = shop.build().unwrap();
            let (staying, mut moving) = (runtime.session(context()).await, runtime.session(context()).await);
            for _ in 0..20 {
                assert_eq!(step(&moving, &mut rng.clone()).await, step(&staying, rng).await);
                let stored = json!(moving.snapshot()).to_string();
                let resumed =
                    runtime.resume(context(), serde_json::from_str(&stored).unwrap()).await.unwrap();
                assert_eq!(resumed.snapshot(), moving.snapshot());
                moving = resumed;
            }
        });
    });
}
