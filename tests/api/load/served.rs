//! A runtime that serves from a source.

use std::future::ready;

use serde_json::json;
use skills_runtime::{
    Activation, BuildError, Context, DirectorySource, Frontmatter, Guardrail, Session, SessionError, Skill,
    SkillRuntime, SkillRuntimeBuilder, SkillSet, Source, SourceError, Tool, Verdict, async_trait,
};

use super::fixture::{Folder, Registry, document};
use crate::support::{set_of, skill};

fn builder(built_in: &SkillSet) -> SkillRuntimeBuilder {
    let pay = Tool::new("pay", "Pays.", |_: Context, (): ()| ready(Ok::<_, String>("paid")));
    let audit = Guardrail::input("audit", |_| ready(Verdict::reject("under audit")));
    SkillRuntime::builder(built_in).skill_tool(pay).guardrail(audit).discovery(true)
}

fn library() -> SkillSet {
    set_of([skill("billing").allowed_tool("pay"), skill("research").resource("style.md", "Cite.")])
}

async fn serve(source: impl Source + 'static) -> (SkillRuntime, Session) {
    let runtime = builder(&SkillSet::default()).build_from(source).await.unwrap();
    let session = runtime.session(Context::new()).await;
    (runtime, session)
}

async fn load(session: &Session, name: &str) -> String {
    session.call("load_skill", json!({"name": name})).await.unwrap().to_string()
}

#[tokio::test]
async fn a_skill_is_read_once_when_it_is_first_used() {
    let registry = Registry::of(library());
    let (runtime, session) = serve(registry.clone()).await;
    assert!(session.system_prompt("").contains("About research."));
    session.call("list_skills", json!({})).await.unwrap();
    assert_eq!(registry.asked(), ["list"]);

    let other = runtime.session(Context::new()).await;
    let resource = other.call("load_skill_resource", json!({"name": "research", "path": "style.md"}));
    let (loaded, resource) = tokio::join!(load(&session, "research"), resource);
    assert!(loaded.contains("Rules of research.") && loaded.contains("style.md"), "{loaded}");
    assert_eq!(resource.unwrap().text(), "Cite.");
    assert_eq!(registry.asked(), ["research"]);

    assert_eq!(session.call("pay", json!({})).await.unwrap().text(), "paid");
    assert!(session.system_prompt("").contains("Rules of billing."));
    assert_eq!(registry.asked(), ["billing"]);
}

#[tokio::test]
async fn a_failed_read_refuses_the_call_and_is_tried_again() {
    let registry = Registry::of(library());
    let (_, session) = serve(registry.clone()).await;
    registry.set(None);
    for (tool, arguments) in [("pay", json!({})), ("load_skill", json!({"name": "billing"}))] {
        let output = session.call(tool, arguments).await.unwrap();
        assert!(output.is_error() && !output.text().contains("registry"), "{output}");
    }
    let error = session.activate("billing").await.unwrap_err();
    assert_eq!(error.to_string(), "the skill `billing` cannot be read: the registry is down");
    assert!(session.active_skills().is_empty());
    let unbuilt = builder(&SkillSet::default()).build_from(registry.clone()).await;
    assert!(matches!(unbuilt, Err(BuildError::Source(_))));

    registry.set(Some(library()));
    assert_eq!(session.call("pay", json!({})).await.unwrap().text(), "paid");
}

#[tokio::test]
async fn a_refresh_reaches_the_next_run_unless_it_fails() {
    let folder = Folder::new();
    let (runtime, session) = serve(DirectorySource::new(folder.skill("a", "old text").root())).await;
    assert!(load(&session, "a").await.contains("old text"));

    folder.skill("a", "new text").skill("b", "");
    runtime.refresh().await.unwrap();
    assert!(load(&session, "a").await.contains("old text") && session.skills().names().eq(["a"]));
    session.start_run().await;
    assert!(load(&session, "a").await.contains("new text") && session.skills().names().eq(["a", "b"]));

    folder.write("c/SKILL.md", "broken");
    assert!(matches!(runtime.refresh().await, Err(BuildError::Source(_))));
    folder.write("c/SKILL.md", document("c", "governance: {guardrails: [absent]}\n", ""));
    assert!(matches!(runtime.refresh().await, Err(BuildError::MissingGuardrail { .. })));
    assert!(runtime.skills().names().eq(["a", "b"]));
}

#[tokio::test]
async fn a_source_cannot_lift_a_built_in_guardrail() {
    let folder = Folder::new();
    let fields = "allowed-tools: pay\ngovernance: {guardrails: [audit]}\n";
    folder.write("billing/SKILL.md", document("billing", fields, ""));
    let built_in = SkillSet::from_directory(folder.root()).unwrap();
    let runtime = builder(&built_in).build_from(library()).await.unwrap();
    let session = runtime.session(Context::new()).await;
    assert!(session.call("pay", json!({})).await.unwrap().text().contains("under audit"));
    assert_eq!(session.skill("billing").await.ok().as_ref(), built_in.overlay(&library()).find("billing"));
}

#[tokio::test]
async fn a_session_can_lay_its_own_skills_over_the_source() {
    let (runtime, shared) = serve(Registry::of(library())).await;
    let own = runtime.skills().overlay(&set_of([skill("billing").instructions("The tenant's rules.")]));
    let tenant = runtime.session_with(Context::new(), &own).await.unwrap();
    assert!(load(&tenant, "billing").await.contains("The tenant's rules."));
    assert!(load(&tenant, "research").await.contains("style.md"));
    assert!(load(&shared, "billing").await.contains("Rules of billing."));
}

#[tokio::test]
async fn listed_skills_are_not_installed_without_their_resources() {
    let (runtime, _) = serve(library()).await;
    let folder = Folder::new();
    let error = runtime.skills().install(folder.root()).unwrap_err();
    assert!(error.to_string().contains("only been listed"), "{error}");
    assert!(!folder.join("billing").exists());
}

/// Lists only names and descriptions, and answers each with the skill `a`.
struct Terse;

#[async_trait]
impl Source for Terse {
    async fn list_frontmatters(&self) -> Result<Vec<Frontmatter>, SourceError> {
        Ok(vec![Frontmatter::new("b", "Second."), Frontmatter::new("a", "First.")])
    }

    async fn load_skill(&self, _: &str) -> Result<Skill, SourceError> {
        Ok(skill("a").build()?)
    }
}

#[tokio::test]
async fn eager_skills_are_read_at_the_start_and_must_be_the_ones_asked_for() {
    let runtime = builder(&SkillSet::default()).activation(Activation::Eager).build_from(Terse).await;
    let session = runtime.unwrap().session(Context::new()).await;
    assert!(session.system_prompt("").contains("Rules of a."));
    assert_eq!(session.active_skills(), ["a"]);
    assert!(matches!(session.activate("b").await, Err(SessionError::Source { .. })));
}

#[tokio::test(start_paused = true)]
async fn a_source_that_hangs_does_not_hang_the_call() {
    struct Hanging;

    #[async_trait]
    impl Source for Hanging {
        async fn list_frontmatters(&self) -> Result<Vec<Frontmatter>, SourceError> {
            library().list_frontmatters().await
        }

        async fn load_skill(&self, _: &str) -> Result<Skill, SourceError> {
            std::future::pending().await
        }
    }

    let (_, session) = serve(Hanging).await;
    assert!(session.call("pay", json!({})).await.unwrap().is_error());
    let Err(SessionError::Source { cause, .. }) = session.activate("billing").await else { panic!("read") };
    assert_eq!(cause.to_string(), "the source timed out after 300s");
}
