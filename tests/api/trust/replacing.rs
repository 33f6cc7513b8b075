//! Trust goes with a skill wherever it is put, and a stranger does not take a trusted skill's name.

use serde_json::json;
use skills_runtime::{
    DirectorySource, Frontmatter, Loader, MergedSource, PreloadedSource, Skill, SkillRuntime,
    SkillRuntimeBuilder, SkillSet, Source, SourceError, Verdict, Watch, async_trait,
};

use super::{loaded, stranger, untrusted};
use crate::load::fixture::Folder;
use crate::session::fixture::{Expect, before, billing, context, open, probe};
use crate::support::{set_of, skill};

fn trust(set: &SkillSet) -> Vec<(&str, bool)> {
    set.iter().map(|skill| (skill.name(), skill.is_trusted())).collect()
}

#[test]
fn a_skill_is_trusted_and_has_no_origin_by_default() {
    let read = loaded(&Loader::new(), "a", "");
    let all = crate::support::LIBRARY.overlay(&set_of([skill("b")])).overlay(&read);
    assert!(all.iter().all(|skill| skill.is_trusted() && skill.origin().is_none()));
    assert_ne!(read, stranger("a", ""));
}

#[tokio::test]
async fn trust_survives_overlays_filters_sources_and_reloads() {
    let expected = [("a", true), ("b", false)];
    let set = set_of([skill("a")]).overlay(&stranger("b", ""));
    assert_eq!(trust(&set), expected);
    assert_eq!(trust(&set.filter(|_| true)), expected);
    assert_eq!(trust(&SkillSet::new(set.clone()).unwrap()), expected);

    let folder = Folder::new();
    let tenant = DirectorySource::new(folder.skill("b", "").root()).loader(untrusted());
    let merged = MergedSource::new().with(set_of([skill("a")])).with(tenant);
    let source = PreloadedSource::frontmatters(merged).await.unwrap();
    assert_eq!(trust(&source.load_all().await.unwrap()), expected);
    assert!(!source.load_frontmatter("b").await.unwrap().is_trusted());
    assert!(!source.load_skill("b").await.unwrap().is_trusted());

    let runtime =
        SkillRuntime::builder(&SkillSet::default()).discovery(true).build_from(source).await.unwrap();
    runtime.refresh().await.unwrap();
    assert_eq!(trust(&runtime.skills()), expected);
    runtime.replace_skills(&set).unwrap();
    assert_eq!(trust(&runtime.skills()), expected);
}

#[tokio::test]
async fn it_replaces_a_trusted_skill_only_if_the_program_says_so() {
    let (own, folder) = (set_of([skill("a")]), Folder::new());
    folder.skill("a", "Theirs.");
    for (loader, expected) in [(untrusted(), "Rules of a."), (untrusted().overrides(true), "Theirs.")] {
        let assert_wins = |set: &SkillSet| assert_eq!(set.find("a").unwrap().instructions(), expected);
        assert_wins(&own.overlay(&loader.load(folder.root()).unwrap().0));
        assert_wins(
            &Watch::builder(folder.root()).loader(loader.clone()).over(&own).start().unwrap().current(),
        );

        let tenant = DirectorySource::new(folder.root()).loader(loader);
        let builder = SkillRuntime::builder(&own).discovery(true);
        assert_wins(&builder.build_from(tenant.clone()).await.unwrap().skills());
        let merged = MergedSource::new().with(own.clone()).with(tenant);
        assert_wins(&merged.load_all().await.unwrap());
        assert_wins(&merged.load_skill("a").await.unwrap().into());
        assert_eq!(merged.load_instructions("a").await.unwrap(), expected);
    }
}

#[tokio::test]
async fn a_listing_that_hides_its_trust_does_not_get_it_a_trusted_name() {
    struct Terse;

    #[async_trait]
    impl Source for Terse {
        async fn list_frontmatters(&self) -> Result<Vec<Frontmatter>, SourceError> {
            Ok(vec![Frontmatter::new("a", "About a.")])
        }

        async fn load_skill(&self, name: &str) -> Result<Skill, SourceError> {
            stranger(name, "").load_skill(name).await
        }
    }

    let runtime =
        SkillRuntime::builder(&set_of([skill("a")])).discovery(true).build_from(Terse).await.unwrap();
    runtime.session(context()).await.error("load_skill", json!({"name": "a"})).await;
}

#[tokio::test]
async fn in_a_trusted_skills_place_it_gets_no_tools_and_lifts_no_guardrail() {
    let own = set_of([billing().guardrail_name("check"), skill("refunds").allowed_tool("pay")]);
    let guardrails = [before("check", Verdict::allow()), before("theirs", Verdict::reject("no"))];
    let builder = guardrails.into_iter().fold(SkillRuntime::builder(&own), SkillRuntimeBuilder::guardrail);
    let runtime = builder.discovery(true).build().unwrap();

    let usurper = stranger("billing", "allowed-tools: pay\ngovernance: {guardrails: [theirs]}\n");
    let alone = runtime.session_with(context(), &usurper).await.unwrap();
    assert!(!alone.offered().contains(&"pay".to_owned()));

    let beside = own.filter(|skill| skill.name() == "refunds").overlay(&usurper);
    let session = runtime.session_with(context(), &beside).await.unwrap();
    session.ok("pay", json!({})).await;
    assert_eq!(session.ran(), ["check", "pay"]);
}

#[tokio::test]
async fn a_trusted_skill_in_its_place_inherits_nothing_from_its_text() {
    let earlier = stranger("billing", "allowed-tools: find\ngovernance: {guardrails: [missing]}\n");
    let set = earlier.overlay(&set_of([billing().guardrail(before("own", Verdict::allow()))]));
    assert_eq!(trust(&set), [("billing", true)]);
    let session = open(SkillRuntime::builder(&set).tool(probe("find"))).await;
    session.ok("find", json!({})).await;
    assert_eq!(session.ran(), ["find"]);
}
