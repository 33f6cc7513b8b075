//! Which tools a skill gets, from the macro or from code, and what fails `build()`.

use serde_json::json;
use skills_runtime::{
    BuildError, Context, SkillRuntime, SkillRuntimeBuilder, SkillSet, Tool, ToolCall, Verdict, guardrail,
    skills,
};

use super::fixture::{Expect, assert_has, before, billing, context, note, open, probe, runtime, seconds};
use crate::support::{set_of, skill};

mod office {
    use skills_runtime::{Context, tool};

    /// Look an invoice up.
    #[tool]
    pub(super) fn lookup_invoice(number: &str) -> Result<u32, std::num::ParseIntError> {
        number.parse()
    }

    /// No skill lists this.
    #[tool]
    pub(super) fn shred(context: &Context) -> Result<u8, &'static str> {
        context.get().copied().ok_or("no shredder")
    }

    /// Refund an invoice.
    #[tool(guardrails = [super::no_card_numbers])]
    pub(super) fn issue_refund(number: &str) -> Result<u32, std::num::ParseIntError> {
        number.parse()
    }
}

#[guardrail(input)]
fn no_card_numbers(call: &ToolCall) -> Verdict {
    note(call.context(), "no_card_numbers");
    if call.arguments().to_string().contains("4111") { Verdict::reject("no cards") } else { Verdict::allow() }
}

static BOUND: SkillSet = skills!(
    "trees/library/office/billing",
    tools = [office::lookup_invoice, office::issue_refund, office::shred, "Bash"],
    guardrails = [no_card_numbers],
);
static BARE: SkillSet = skills!("trees/library/office/billing");

fn failure(runtime: SkillRuntimeBuilder) -> BuildError {
    runtime.build().unwrap_err()
}

#[tokio::test]
async fn the_macro_binds_what_a_skill_lists() {
    let session = open(SkillRuntime::builder(&BOUND).discovery(false).checklist(false)).await;
    assert_eq!(session.offered(), ["lookup_invoice", "issue_refund"]);
    assert_eq!(session.ok("lookup_invoice", json!({"number": "7"})).await, "7");
    assert_eq!(session.error("lookup_invoice", json!({"number": "4111"})).await, "no cards");
    assert_has(&session.error("shred", json!({})).await, "there is no tool");
    assert_eq!(office::shred(&Context::new().with(3_u8)), Ok(3));
}

#[tokio::test]
async fn a_guardrail_that_both_the_skill_and_the_tool_name_runs_once() {
    let session = open(SkillRuntime::builder(&BOUND)).await;
    session.ok("issue_refund", json!({"number": "7"})).await;
    assert_eq!(session.ran(), ["no_card_numbers"]);
}

#[tokio::test]
async fn the_builder_supplies_the_rest() {
    let runtime = SkillRuntime::builder(&BARE).guardrail(no_card_numbers::guardrail());
    let runtime = runtime.skill_tool(probe("issue_refund")).skill_tool(probe("unlisted")).tool(probe("own"));
    let session = open(runtime.discovery(false).checklist(false)).await;
    assert_eq!(session.offered(), ["issue_refund", "own"]);
    assert_eq!(session.ok("issue_refund", json!({"say": "7"})).await, "7");
    assert_eq!(session.error("issue_refund", json!({"say": "4111"})).await, "no cards");
    assert_eq!(session.ok("own", json!({"say": "4111"})).await, "4111");
}

#[tokio::test]
async fn overlay_and_filter_keep_the_macros_tools_for_any_skill_to_list() {
    let cleanup = set_of([skill("cleanup").allowed_tool("shred")]);
    for set in
        [BOUND.filter(|_| false).overlay(&cleanup), cleanup.overlay(&BOUND).filter(|s| s.name() != "billing")]
    {
        assert_eq!(open(SkillRuntime::builder(&set)).await.offered(), ["shred"]);
    }
}

#[tokio::test]
async fn a_skill_that_replaces_another_cannot_lift_its_guardrails() {
    let same_list = set_of([skill("billing").allowed_tool("lookup_invoice")]);
    let moved_list =
        set_of([skill("billing").allowed_tool("shred"), skill("lax").allowed_tool("lookup_invoice")]);
    let runtime = SkillRuntime::builder(&BOUND).build().unwrap();
    for set in [same_list, moved_list] {
        let overlaid = open(SkillRuntime::builder(&BOUND.overlay(&set))).await;
        for session in [overlaid, runtime.session_with(context(), &set).await.unwrap()] {
            assert_eq!(session.error("lookup_invoice", json!({"number": "4111"})).await, "no cards");
        }
    }
}

#[tokio::test]
async fn the_first_implementation_declared_wins() {
    let says = |text: &'static str| Tool::blocking("pay", "Pays.", move |_, ()| Ok::<_, String>(text));
    let skills = [skill("z").tool(says("first")), skill("a").tool(says("second"))];
    let session = open(runtime(skills).skill_tool(says("third"))).await;
    assert_eq!(session.offered(), ["pay"]);
    assert_eq!(session.ok("pay", json!({})).await, "first");
}

#[tokio::test]
async fn a_tools_guardrail_runs_even_if_the_tool_was_declared_before_without_it() {
    let pay = probe("pay");
    let guarded = pay.clone().guardrail(before("closed", Verdict::reject("closed")));
    let in_builder = runtime([billing()]).skill_tool(guarded.clone());
    let in_skill = runtime([skill("a").tool(pay), skill("b").tool(guarded)]);
    for runtime in [in_builder, in_skill] {
        assert_eq!(open(runtime).await.error("pay", json!({})).await, "closed");
    }
}

#[tokio::test]
async fn a_run_keeps_its_set_and_one_that_cannot_be_bound_is_not_served() {
    let runtime = runtime([billing()]).build().unwrap();
    let session = runtime.session(context()).await;
    runtime.replace_skills(&set_of([skill("new").tool(probe("ping"))])).unwrap();
    assert!(matches!(runtime.replace_skills(&BARE), Err(BuildError::MissingGuardrail { .. })));
    assert_eq!(session.offered(), ["pay"]);
    session.start_run().await;
    assert_eq!(session.offered(), ["ping"]);
}

#[test]
fn build_names_what_is_wrong() {
    let scalar = Tool::blocking("double", "Doubles.", |_, number: u8| Ok::<_, String>(number));
    for (runtime, message) in [
        (SkillRuntime::builder(&BARE), "the skill `billing` names the guardrail `no_card_numbers`"),
        (runtime([billing()]).enabled("biling", |_| true), "no skill `biling`; the nearest: `billing`"),
        (runtime([]).tool(probe("two words")), "`two words` cannot be offered"),
        (runtime([]).tool(scalar), "must be a struct"),
        (runtime([]).tool(probe("load_skill")).discovery(true), "a built-in tool has its name"),
    ] {
        assert_has(&failure(runtime).to_string(), message);
    }
}

#[tokio::test]
async fn a_set_in_the_place_of_the_builders_cannot_lift_its_guardrails() {
    let guarded = || runtime([billing().guardrail(before("closed", Verdict::reject("closed")))]);
    for name in ["billing", "lax"] {
        let (set, runtime) = (set_of([skill(name).allowed_tool("pay")]), guarded().build().unwrap());
        let own = runtime.session_with(context(), &set).await.unwrap();
        let resumed = runtime.resume_with(context(), own.snapshot(), &set).await.unwrap();
        runtime.replace_skills(&set).unwrap();
        let own_after = runtime.session_with(context(), &set).await.unwrap();
        for session in [own, resumed, own_after, runtime.session(context()).await] {
            assert!(session.skills().names().eq([name]));
            assert_eq!(session.error("pay", json!({})).await, "closed");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_repeated_tool_keeps_the_limits_and_the_guardrails_of_both() {
    let pay = probe("pay").guardrail(before("limit", Verdict::allow()));
    let hasty = runtime([skill("a").tool(pay.clone()), skill("b").tool(pay.clone().timeout(seconds(1)))]);
    assert_has(&open(hasty).await.error("pay", json!({"wait": 2})).await, "timed out after 1s");

    let strict = probe("pay").guardrail(before("limit", Verdict::reject("too much")));
    let session = open(runtime([skill("a").tool(pay)]).tool(strict)).await;
    assert_eq!(session.error("pay", json!({})).await, "too much");
}
