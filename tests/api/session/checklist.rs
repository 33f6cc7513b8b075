//! Checklists and `update_check_list`.

use serde_json::json;
use skills_runtime::{Session, SkillRuntimeBuilder};

use super::fixture::{Expect, assert_has, billing, open, runtime};

const TICK: &str = "update_check_list";

fn listed() -> SkillRuntimeBuilder {
    runtime([billing()
        .checklist_item("number", "Confirm the number")
        .checklist_item("2", "Tell the customer")])
}

fn open_ids(session: &Session) -> Vec<String> {
    session.open_items().iter().map(|item| item.id().to_owned()).collect()
}

#[tokio::test]
async fn every_way_to_activate_shows_the_items_and_the_tool() {
    let session = open(listed().discovery(true)).await;
    session.ok("pay", json!({})).await;
    let loaded = session.ok("load_skill", json!({"name": "billing"})).await;
    for text in [session.system_prompt(""), loaded, session.activate("billing").await.unwrap()] {
        assert_has(&text, TICK);
        assert_has(&text, "- id \"number\": Confirm the number\n- id \"2\": Tell the customer");
    }
}

#[tokio::test]
async fn nothing_is_shown_if_it_is_turned_off_or_no_skill_has_items() {
    for runtime in [listed().checklist(false), runtime([billing()]).checklist(true)] {
        let session = open(runtime).await;
        assert_eq!(session.activate("billing").await.unwrap(), "Rules of billing.");
        assert_eq!(session.offered(), ["pay"]);
    }
}

#[tokio::test]
async fn the_program_reads_what_is_open_and_ticks_leave_the_prompt_alone() {
    let session = open(listed()).await;
    assert!(session.open_items().is_empty());
    session.ok("pay", json!({})).await;
    let (prompt, item) = (session.system_prompt(""), session.open_items().remove(0));
    assert_eq!((item.skill(), item.id(), item.text()), ("billing", "number", "Confirm the number"));

    assert_eq!(session.ok(TICK, json!({"name": "billing", "id": 2})).await, "Still open: `number`");
    let by_text = json!({"skill_name": "billing", "check_item": "Confirm the number", "state": "true"});
    assert_eq!(session.ok(TICK, by_text).await, "The checklist is complete.");
    session.ok(TICK, json!({"name": "billing", "id": "2", "done": false})).await;
    session.start_run().await;
    assert_eq!((open_ids(&session), session.system_prompt("")), (vec!["2".to_owned()], prompt));
}

#[tokio::test]
async fn a_mistake_is_an_answer_and_ticks_nothing() {
    let session = open(listed()).await;
    for (arguments, hint) in [
        (json!({"name": "billing", "id": "number"}), "not in use yet"),
        (json!({"name": "biling", "id": "number"}), "the nearest: `billing`"),
        (json!({"name": "billing", "id": "numbr"}), "the nearest: `number`"),
        (json!({"name": "billing"}), "`id` is missing"),
        (json!({"name": "billing", "id": "number", "done": 7}), "true or false"),
    ] {
        assert_has(&session.error(TICK, arguments).await, hint);
    }
    session.activate("billing").await.unwrap();
    assert_eq!(open_ids(&session), ["number", "2"]);
}
