//! A model, a provider, another hook or the caller goes wrong.

use std::time::Duration;

use rig_agent::agent::{
    AgentHook, CompletionCallAction, CompletionCallEvent, DispatchAction, DispatchEvent, HookContext,
    RequestPatch,
};
use rig_core::test_utils::{MockCompletionModel, MockTurn};
use serde_json::{Value, json};
use skills_rig::{BuildWithSkills, Error};

use crate::support::*;

/// Answers each call of `balance` with its function's action.
struct OnBalance(fn(&DispatchEvent<'_>) -> DispatchAction);

impl AgentHook for OnBalance {
    async fn on_dispatch(&self, _: &HookContext, event: DispatchEvent<'_>) -> DispatchAction {
        if event.tool_name() == Some("balance") { self.0(&event) } else { DispatchAction::Proceed }
    }
}

#[tokio::test]
async fn a_models_mistakes_get_answers() {
    let turns = [
        calls([bare("balanse")]),
        calls([("refund", json!([7]))]),
        calls([("balance", Value::Null)]),
        MockTurn::text("Twelve."),
    ];
    let (mut agent, _) = scripted(shop(), turns).await;
    let mut history = Vec::new();
    answer(agent.chat("How much?", &mut history).await);

    let results = results(&history);
    assert!(
        results[0].starts_with("error: there is no tool `balanse`; the nearest: `balance`"),
        "{results:?}"
    );
    assert!(results[1].starts_with("error: ") && results[1].contains("object"), "{results:?}");
    assert_eq!(results[2], "12 euros");
}

#[tokio::test]
async fn null_from_another_hook_is_no_arguments() {
    let model = MockCompletionModel::from_turns([calls([bare("balance")]), MockTurn::text("Twelve.")]);
    let hook = OnBalance(|event| DispatchAction::rewrite_tool_args(event.kind, Value::Null));
    let mut agent = builder(&model).add_hook(hook).build_with_skills(session(shop()).await);
    let mut history = Vec::new();
    answer(agent.chat("How much?", &mut history).await);
    assert_eq!(results(&history), ["12 euros"]);
}

#[tokio::test]
async fn a_tool_that_another_hook_hides_does_not_run() {
    struct OnlyRefunds;

    impl AgentHook for OnlyRefunds {
        async fn on_completion_call(
            &self,
            _: &HookContext,
            _: CompletionCallEvent<'_>,
        ) -> CompletionCallAction {
            CompletionCallAction::patch(RequestPatch::new().active_tools(["refund"]))
        }
    }

    let model = MockCompletionModel::from_turns([calls([bare("balance")])]);
    let mut agent = builder(&model).add_hook(OnlyRefunds).build_with_skills(session(shop()).await);
    let error = agent.chat("How much?", &mut Vec::new()).await.unwrap_err();
    assert!(error.to_string().contains("disallowed tool `balance`"), "{error}");
    assert!(agent.session().active_skills().is_empty());
}

#[tokio::test]
async fn a_run_stopped_amid_its_calls_leaves_none_open() {
    let model = MockCompletionModel::from_turns([calls([refund_of(7), bare("balance")])]);
    let hook = OnBalance(|_| DispatchAction::stop("closing time"));
    let mut agent = builder(&model).add_hook(hook).build_with_skills(session(shop()).await);
    let mut history = Vec::new();
    let error = agent.chat("Both.", &mut history).await.unwrap_err();
    assert!(error.to_string().contains("closing time"), "{error}");
    assert_eq!(results(&history).iter().filter(|text| text.contains("outcome is unknown")).count(), 2);
}

#[tokio::test]
async fn a_providers_failure_does_not_lose_a_payment() {
    let turns = [calls([refund_of(7)]), MockTurn::error("overloaded"), MockTurn::text("Done.")];
    let (mut agent, _) = scripted(shop(), turns).await;
    let mut history = Vec::new();
    let pending = approval(agent.chat("Refund 7.", &mut history).await);
    assert!(matches!(agent.resolve(&pending, true, &mut history).await, Err(Error::Prompt(_))));
    assert_eq!(results(&history), ["refunded 7"]);

    assert_eq!(answer(agent.proceed(&mut history).await), "Done.");
    assert_eq!((results(&history), Ledger::of(&agent)), (vec!["refunded 7".to_owned()], vec![7]));
}

#[tokio::test(start_paused = true)]
async fn a_dropped_resolve_says_that_the_outcome_is_unknown() {
    let (mut agent, _) = scripted(shop(), [calls([refund_of(0)]), MockTurn::text("Hi.")]).await;
    let mut history = Vec::new();
    let pending = approval(agent.chat("Refund 0.", &mut history).await);
    let resolving = agent.resolve(&pending, true, &mut history);
    assert!(tokio::time::timeout(Duration::from_secs(1), resolving).await.is_err());

    assert_eq!(Ledger::of(&agent), [0]);
    assert!(results(&history)[0].contains("outcome is unknown"));
    assert_eq!(answer(agent.chat("Hello?", &mut history).await), "Hi.");
}
