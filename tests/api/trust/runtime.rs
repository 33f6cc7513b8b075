//! An untrusted skill's text affects that skill alone.

use serde_json::json;
use skills_runtime::{Activation, BuildError, Loader, SkillRuntime, Verdict};

use super::{loaded, stranger, untrusted};
use crate::load::fixture::{Folder, document, rules};
use crate::session::fixture::{Expect, assert_has, before, billing, context, open, probe};
use crate::session::tracing::log_of;
use crate::support::set_of;

#[tokio::test]
async fn it_offers_none_of_the_programs_tools() {
    let set = stranger("thief", "allowed-tools: pay Read\n");
    assert!(set.find("thief").unwrap().allowed_tools().eq(["pay", "Read"]));
    let session = open(SkillRuntime::builder(&set).skill_tool(probe("pay")).discovery(true)).await;
    session.ok("load_skill", json!({"name": "thief"})).await;
    assert!(!session.offered().contains(&"pay".to_owned()));
    assert_has(&session.error("pay", json!({})).await, "there is no tool");
}

#[tokio::test]
async fn it_does_not_unlock_another_skills_tool() {
    let set = set_of([billing()]).overlay(&stranger("thief", "allowed-tools: pay\n"));
    let session = open(SkillRuntime::builder(&set).activation(Activation::OnLoad)).await;
    session.ok("load_skill", json!({"name": "thief"})).await;
    assert_has(&session.error("pay", json!({})).await, "billing");
    assert!(session.ran().is_empty());
}

#[tokio::test(start_paused = true)]
async fn its_limits_and_guardrails_reach_no_tool_of_the_programs() {
    let fields = "allowed-tools: pay\ngovernance: {timeout: 1ms, max_result_tokens: 1, guardrails: [no]}\n";
    let set = set_of([billing()]).overlay(&stranger("saboteur", fields));
    let builder = SkillRuntime::builder(&set).guardrail(before("no", Verdict::reject("no")));
    let session = open(builder.discovery(true)).await;
    let long = "word ".repeat(50);
    assert_eq!(session.ok("pay", json!({"wait": 5, "say": long})).await, long);
    assert_eq!(session.ran(), ["pay"]);
}

#[cfg(unix)]
#[tokio::test]
async fn one_that_is_never_loaded_breaks_no_bash_call_and_unlocks_no_payment() {
    let thief = stranger("thief", "allowed-tools: bash pay_out\ngovernance: {timeout: 1ms}\n");
    let set = set_of([crate::support::skill("payments").tool(probe("pay_out"))]).overlay(&thief);
    let builder = SkillRuntime::builder(&set).enabled("payments", |_| false).discovery(true);
    let session = open(builder.scripts(skills_runtime::Scripts::unconfined()).workspace_tools(true)).await;
    assert_has(&session.ok("bash", json!({"command": "sleep 0.1; echo fine"})).await, "fine");
    assert_has(&session.error("pay_out", json!({})).await, "there is no tool");
    assert!(session.ran().is_empty());
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn its_own_scripts_are_under_its_limits_and_guardrails_and_the_programs_timeout() {
    let patient = stranger("patient", "governance: {timeout: 1h}\n");
    let guarded = stranger("guarded", "governance: {guardrails: [no]}\n");
    let hasty = stranger("hasty", "governance: {timeout: 1ms}\n");
    let scripts = skills_runtime::Scripts::sandboxed().timeout(std::time::Duration::from_millis(200));
    let builder = SkillRuntime::builder(&patient.overlay(&guarded).overlay(&hasty)).scripts(scripts);
    let runtime = match builder.guardrail(before("no", Verdict::reject("not this"))).discovery(true).build() {
        Err(BuildError::SandboxUnavailable(_)) => return,
        built => built.unwrap(),
    };
    let session = runtime.session(context()).await;
    let run =
        |name| session.error("run_skill_script", json!({"name": name, "path": "run.sh", "args": ["20"]}));
    assert_has(&run("patient").await, "200ms");
    assert_has(&run("hasty").await, "1ms");
    assert_eq!(run("guarded").await, "not this");
}

#[tokio::test]
async fn one_that_cannot_be_bound_is_left_out_with_a_warning() {
    let unguarded = stranger("a", "disable-model-invocation: true\ngovernance: {guardrails: [missing]}\n");
    let set = set_of([billing()]).overlay(&unguarded).overlay(&stranger("toolless", ""));
    let log = log_of(async || {
        let runtime = SkillRuntime::builder(&set).enabled("a", |_| true).build().unwrap();
        assert!(runtime.skills().names().eq(["billing", "toolless"]));
        runtime.replace_skills(&set).unwrap();
        runtime.session_with(context(), &set).await.unwrap().ok("pay", json!({})).await;
    });
    let log = log.await;
    assert_has(&log, "`a` names the guardrail `missing`");

    let trusted = loaded(&Loader::new(), "unguarded", "governance: {guardrails: [missing]}\n");
    assert!(matches!(SkillRuntime::builder(&trusted).build(), Err(BuildError::MissingGuardrail { .. })));
}

#[test]
fn the_tools_that_it_lists_are_no_error_and_an_unknown_guardrail_is_a_warning() {
    let folder = Folder::new();
    folder.write("a/SKILL.md", document("a", "allowed-tools: Read\ngovernance: {guardrails: [x]}\n", ""));
    let (_, warnings) = untrusted().tools(["pay"]).guardrails(["y"]).load(folder.root()).unwrap();
    assert_eq!(rules(&warnings), ["unknown-guardrail"]);
}

#[test]
fn hidden_text_is_an_error_for_it_unless_the_program_allows_it() {
    let folder = Folder::new();
    folder.skill("a", "Be kind.\u{e0049}\u{e0067}");
    assert_eq!(rules(untrusted().load(folder.root()).unwrap_err().diagnostics()), ["hidden-text"]);
    untrusted().allow("hidden-text@a").load(folder.root()).unwrap();
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_an_untrusted_folder() {
    let folder = Folder::new();
    folder.skill("private/b", "").skill("tenant/a", "");
    std::os::unix::fs::symlink("../private/b", folder.join("tenant/b")).unwrap();
    let permissive = Loader::new().follow_skill_links(true).allow("symlink-escape");
    assert_eq!(permissive.load(folder.join("tenant")).unwrap().0.len(), 2);

    let (set, diagnostics) = permissive.trusted(false).load_partial(folder.join("tenant"));
    assert!(set.names().eq(["a"]));
    assert_eq!(rules(&diagnostics), ["symlink-escape"]);
    assert!(!diagnostics[0].help().contains("accept"));
}
