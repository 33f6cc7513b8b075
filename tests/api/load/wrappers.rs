//! Sources that are merged or preloaded.

use skills_runtime::{DirectorySource, MergedSource, PreloadedSource, SkillSet, Source};

use super::fixture::{Folder, Registry, listed, summary};
use crate::support::{LIBRARY, set_of, skill};

#[tokio::test]
async fn the_later_source_wins_whole_but_keeps_guardrails() {
    let folder = Folder::new();
    let upper = DirectorySource::new(folder.skill("billing", "Mine.").skill("tides", "").root());
    let merged = MergedSource::new().with(LIBRARY.clone()).with(upper.clone());
    let expected = LIBRARY.overlay(&upper.load_all().await.unwrap());

    assert_eq!(listed(&merged).await, ["404", "billing", "pdf", "secret-ops", "tides"]);
    assert_eq!(merged.load_all().await.unwrap(), expected);
    assert_eq!(merged.load_skill("billing").await.ok().as_ref(), expected.find("billing"));
    assert!(merged.load_frontmatter("billing").await.unwrap().guardrails().eq(["no_card_numbers"]));
    assert!(merged.load_resource("billing", "logo.png").await.is_err());
}

#[tokio::test]
async fn a_source_that_is_down_does_not_uncover_the_one_below() {
    let merged = MergedSource::new().with(LIBRARY.clone()).with(Registry::default());
    assert_eq!(merged.load_skill("pdf").await.unwrap_err().to_string(), "the registry is down");
    assert!(merged.list_frontmatters().await.is_err());
}

#[tokio::test]
async fn a_source_that_is_down_does_not_keep_the_others_from_refreshing() {
    let [lower, upper] = ["a", "b"].map(|name| Registry::of(set_of([skill(name)])));
    let merged = MergedSource::new()
        .with(PreloadedSource::complete(lower.clone()).await.unwrap())
        .with(PreloadedSource::complete(upper.clone()).await.unwrap());
    lower.set(None);
    upper.set(Some(set_of([skill("c")])));
    assert!(merged.refresh().await.is_err());
    assert_eq!(listed(&merged).await, ["a", "c"]);
}

#[tokio::test]
async fn preloaded_frontmatters_leave_the_rest_to_the_source() {
    let registry = Registry::of(LIBRARY.clone());
    let source = PreloadedSource::frontmatters(registry.clone()).await.unwrap();
    assert_eq!(listed(&source).await.len(), 4);
    source.load_frontmatter("pdf").await.unwrap();
    assert_eq!(registry.asked(), ["list"]);
    source.load_instructions("pdf").await.unwrap();
    source.load_resource("billing", "logo.png").await.unwrap();
    assert_eq!(registry.asked(), ["pdf", "billing"]);
}

#[tokio::test]
async fn a_complete_preload_needs_its_source_no_more() {
    let registry = Registry::of(LIBRARY.clone());
    let source = PreloadedSource::complete(registry.clone()).await.unwrap();
    registry.set(None);
    assert_eq!(source.load_all().await.unwrap(), LIBRARY);
    assert!(source.load_resource("billing", "logo.png").await.is_ok());
    assert!(PreloadedSource::complete(registry.clone()).await.is_err());
    assert!(PreloadedSource::frontmatters(registry).await.is_err());
}

#[tokio::test]
async fn a_refresh_takes_all_or_keeps_the_last_good_set() {
    let folder = Folder::new();
    let directory = DirectorySource::new(folder.skill("a", "old").root());
    let listing = PreloadedSource::frontmatters(directory.clone()).await.unwrap();
    let complete = PreloadedSource::complete(directory).await.unwrap();

    folder.skill("a", "new").skill("b", "added").write("c/SKILL.md", "broken");
    assert!(listing.refresh().await.is_err() && complete.refresh().await.is_err());
    assert_eq!(listed(&listing).await, ["a"]);
    assert_eq!(summary(&complete.load_all().await.unwrap()), "a=old");

    folder.remove("c");
    assert!(listing.refresh().await.is_ok() && complete.refresh().await.is_ok());
    assert_eq!(listed(&listing).await, ["a", "b"]);
    assert_eq!(summary(&complete.load_all().await.unwrap()), "a=new b=added");
}

#[tokio::test]
async fn a_merge_reads_only_the_piece_that_is_asked_for() {
    let folder = Folder::new();
    folder.skill("a", "[gone](gone.md)");
    let merged = MergedSource::new().with(DirectorySource::new(folder.root())).with(SkillSet::default());
    assert!(merged.load_skill("a").await.is_err());
    assert_eq!(merged.load_instructions("a").await.unwrap(), "[gone](gone.md)");
}
