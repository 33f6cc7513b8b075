//! `catalog_for`, on a toolset and on a session.

use std::thread;

use skills_runtime::{Context, Skill, SkillCatalog, SkillDiscoveryToolset, SkillRuntime, SkillSet};

use crate::support::{LIBRARY, awkward_text, for_each_seed, set_of, skill};

const BILLING: &str = "Corrects an invoice. Use it when a customer was charged the wrong amount, twice, or for \
                       something that never arrived, and wants the money back.";

/// `count` skills about reports, then one about invoices at the end of the alphabet.
fn library(count: usize) -> SkillSet {
    let others =
        (0..count).map(|index| Skill::builder(format!("s{index:04}"), "Writes a report. ".repeat(20)));
    set_of(others.chain([Skill::builder("z-billing", BILLING)]))
}

fn listed(catalog: &SkillCatalog) -> Vec<&str> {
    catalog.listed().collect()
}

#[test]
fn the_best_match_leads_though_the_fixed_catalogue_leaves_it_out() {
    let toolset = SkillDiscoveryToolset::new(&library(1_000));
    assert!(toolset.catalog().omitted().any(|name| name == "z-billing"));

    let catalog = toolset.catalog_for("my invoice is wrong", 2_000);
    assert_eq!(listed(&catalog)[..3], ["z-billing", "s0000", "s0001"]);
    assert!(catalog.text().starts_with(&format!("<available_skills>\n<skill name=\"z-billing\">{BILLING}<")));
    assert!(catalog.text().contains(&format!("{} more not shown", catalog.omitted().len())));
}

#[test]
fn of_many_matches_the_best_are_described_and_the_next_are_named() {
    let set = library(1_000);
    let catalog = SkillDiscoveryToolset::new(&set).catalog_for("a report on invoices", 2_000);
    let ranking = set.search("a report on invoices", catalog.listed().len());
    assert!(catalog.listed().eq(ranking.into_iter().map(Skill::name)));

    let (named, described): (Vec<&str>, Vec<&str>) = catalog
        .text()
        .lines()
        .filter(|line| line.starts_with("<skill "))
        .partition(|line| line.contains("><"));
    assert_eq!((described.len(), named.len()), (34, 138));
    assert_eq!(named[0], "<skill name=\"s0033\"></skill>");
    assert!(catalog.shortened().eq(catalog.listed()));
}

#[test]
fn a_set_that_fits_is_shown_whole_whatever_the_request() {
    let toolset = SkillDiscoveryToolset::new(&library(3));
    for request in ["", "the", "你好", &"zebra ".repeat(1 << 16)] {
        assert_eq!(toolset.catalog_for(request, 2_000), toolset.catalog());
    }
    let catalog = toolset.catalog_for("invoice", usize::MAX);
    assert_eq!(listed(&catalog), ["z-billing", "s0000", "s0001", "s0002"]);
    assert_eq!(catalog.shortened().len(), 0);

    let nothing = SkillDiscoveryToolset::new(&LIBRARY.filter(Skill::is_hidden));
    assert_eq!(nothing.catalog_for("secret-ops", 2_000), SkillCatalog::default());
}

#[test]
fn every_budget_holds_and_every_skill_is_accounted_for() {
    for_each_seed(300, |rng| {
        let mut text = || (0..rng.usize(1..9)).map(|_| awkward_text(rng)).collect::<String>();
        let set = set_of((0..20).map(|index| Skill::builder(format!("s{index}"), text())));
        let (request, budget) = (awkward_text(rng), rng.usize(..2_000));
        let chars = |text: &str| text.chars().count();
        let catalog =
            SkillDiscoveryToolset::new(&set).with_token_counter(chars).catalog_for(&request, budget);

        assert!(chars(catalog.text()) <= budget || catalog.listed().len() == 0, "{}", catalog.text());
        let shown =
            catalog.text().lines().filter_map(|line| line.strip_prefix("<skill name=\"")?.split('"').next());
        assert!(catalog.listed().eq(shown));
        let mut all: Vec<&str> = catalog.listed().chain(catalog.omitted()).collect();
        all.sort_unstable();
        assert!(set.names().eq(all));
    });
}

#[test]
fn a_small_budget_goes_to_the_description_of_the_best_match() {
    let catalog = SkillDiscoveryToolset::new(&library(100)).catalog_for("invoice", 60);
    assert_eq!(listed(&catalog), ["z-billing"]);
    assert!(catalog.text().contains("Corrects an invoice."));
}

#[tokio::test]
async fn a_session_shows_only_what_it_may_see() {
    let set = set_of([skill("refund-a"), skill("refund-b"), skill("refund-c").hidden(true), skill("other")]);
    let runtime = SkillRuntime::builder(&set).discovery(true).enabled("refund-a", |_| false).build().unwrap();
    let session = runtime.session(Context::new()).await;
    let prompt = session.system_prompt("");

    let visible = SkillDiscoveryToolset::new(&session.skills());
    for (request, tokens) in [("refund-a", 500), ("refund-c", 500), ("refund", 0)] {
        assert_eq!(session.catalog_for(request, tokens).await, visible.catalog_for(request, tokens));
    }
    assert_eq!(listed(&session.catalog_for("refund", 500).await), ["refund-b", "other"]);
    assert_eq!((session.system_prompt(""), session.active_skills().len()), (prompt, 0));
}

#[tokio::test]
async fn a_session_counts_with_the_runtimes_counter_off_the_executor() {
    let executor = thread::current().id();
    let lines = move |text: &str| {
        assert_ne!(thread::current().id(), executor);
        text.lines().count()
    };
    let runtime = SkillRuntime::builder(&library(20)).discovery(true).token_counter(lines).build().unwrap();
    let catalog = runtime.session(Context::new()).await.catalog_for("invoice", 5).await;
    assert_eq!(listed(&catalog), ["z-billing", "s0000"]);
}
