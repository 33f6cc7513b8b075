//! What every `Source` answers.

use std::sync::{Arc, mpsc};
use std::task::{Context, Waker};

use skills_runtime::{
    DirectorySource, Frontmatter, Loader, MergedSource, PreloadedSource, Source, SourceError,
};

use super::fixture::{Folder, Registry, assert_same, document, listed, rules};
use super::parity::INCLUDED;
use crate::support::LIBRARY;

/// The library, behind each kind of source.
async fn sources() -> Vec<Box<dyn Source>> {
    let directory = || DirectorySource::new("trees/library");
    let merged = MergedSource::new().with(LIBRARY.clone()).with(DirectorySource::new("trees/library/office"));
    vec![
        Box::new(directory()),
        Box::new(INCLUDED.clone()),
        Box::new(LIBRARY.clone()),
        Box::new(Registry::of(LIBRARY.clone())),
        Box::new(merged),
        Box::new(PreloadedSource::frontmatters(directory()).await.unwrap()),
        Box::new(Arc::new(PreloadedSource::complete(directory()).await.unwrap())),
    ]
}

#[tokio::test]
async fn each_gives_the_same_pieces() {
    let billing = LIBRARY.find("billing").unwrap();
    let listing: Vec<_> = LIBRARY.iter().map(Frontmatter::from).collect();
    for source in sources().await {
        assert_eq!(source.list_frontmatters().await.unwrap(), listing);
        assert_same(&source.load_all().await.unwrap(), &LIBRARY);
        assert_eq!(&source.load_skill("billing").await.unwrap(), billing);
        assert_eq!(source.load_instructions("billing").await.unwrap(), billing.instructions());
        let frontmatter = source.load_frontmatter("billing").await.unwrap();
        assert_eq!(frontmatter.to_json(), billing.frontmatter());
        assert_eq!(frontmatter.governance(), billing.governance());

        for top in ["", "."] {
            assert_eq!(source.list_resources("billing", top).await.unwrap().len(), 3);
            assert!(source.list_resources("pdf", top).await.unwrap().is_empty());
        }
        assert_eq!(source.list_resources("billing", "scripts/").await.unwrap(), ["scripts/total.sh"]);
        for path in ["scripts/total.sh", "./scripts\\total.sh"] {
            let resource = source.load_resource("billing", path).await.unwrap();
            assert_eq!(Some(&resource), billing.resource("scripts/total.sh"));
        }
    }
}

#[tokio::test]
async fn each_refuses_what_it_does_not_have() {
    for source in sources().await {
        for name in ["", "biling", "office", "office/billing", "../library/secret-ops"] {
            let errors = [
                source.load_skill(name).await.unwrap_err(),
                source.load_frontmatter(name).await.unwrap_err(),
                source.load_instructions(name).await.unwrap_err(),
                source.list_resources(name, "").await.unwrap_err(),
                source.load_resource(name, "logo.png").await.unwrap_err(),
            ];
            assert!(errors.iter().all(|error| matches!(error, SourceError::UnknownSkill(_))), "{errors:?}");
        }
        for path in ["gone.md", "script", "SKILL.md", "..", "../pdf/SKILL.md"] {
            let errors = [
                source.list_resources("billing", path).await.unwrap_err(),
                source.load_resource("billing", path).await.unwrap_err(),
            ];
            assert!(errors.iter().all(|e| matches!(e, SourceError::UnknownResource { .. })), "{errors:?}");
        }
    }
}

#[test]
fn skills_are_checked_on_a_blocking_thread() {
    let tokio = tokio::runtime::Builder::new_current_thread().max_blocking_threads(1).build().unwrap();
    let _entered = tokio.enter();
    let sources: [&dyn Source; 2] = [&INCLUDED, &DirectorySource::new("trees/library")];
    for source in sources {
        // While the only blocking thread is taken, just the work that is done on the executor can finish.
        let (release, released) = mpsc::channel();
        tokio.spawn_blocking(move || released.recv());
        let (mut list, mut one, mut all) =
            (source.list_frontmatters(), source.load_skill("billing"), source.load_all());
        let mut context = Context::from_waker(Waker::noop());
        assert!(list.as_mut().poll(&mut context).is_pending());
        assert!(one.as_mut().poll(&mut context).is_pending());
        assert!(all.as_mut().poll(&mut context).is_pending());

        release.send(()).unwrap();
        assert_eq!(tokio.block_on(list).unwrap().len(), LIBRARY.len());
        assert_eq!(tokio.block_on(one).unwrap().name(), "billing");
        assert_same(&tokio.block_on(all).unwrap(), &LIBRARY);
    }
}

#[tokio::test]
async fn a_directory_is_read_afresh_and_no_further_than_asked() {
    let folder = Folder::new();
    let source = DirectorySource::new(folder.skill("a", "old").root());
    assert_eq!(source.load_instructions("a").await.unwrap(), "old");

    folder.skill("a", "new").write("a/notes", "-----BEGIN PRIVATE KEY-----").skill("b", "");
    assert_eq!(listed(&source).await, ["a", "b"]);
    assert_eq!(source.load_instructions("a").await.unwrap(), "new");
    let Err(SourceError::Load(error)) = source.load_resource("a", "notes").await else { panic!("served") };
    assert_eq!(rules(error.diagnostics()), ["secret-file"]);

    folder.write("c/SKILL.md", "broken");
    assert!(source.load_skill("b").await.is_ok());
    assert!(matches!(source.load_skill("c").await, Err(SourceError::Load(_))));
    assert!(matches!(source.list_frontmatters().await, Err(SourceError::Load(_))));
}

#[tokio::test]
async fn a_directory_follows_its_loader() {
    let folder = Folder::new();
    folder.write("a/SKILL.md", document("b", "", "in a")).write("b/SKILL.md", document("a", "", "in b"));
    folder.write("a/draft.psd", "").skill("hidden", "");
    let loader = Loader::new().allow("name-mismatch").exclude("**/*.psd").exclude("hidden");
    let source = DirectorySource::new(folder.root()).loader(loader);
    assert_eq!(source.load_instructions("b").await.unwrap(), "in a");
    assert!(source.load_resource("b", "draft.psd").await.is_err());
    assert!(matches!(source.load_skill("hidden").await, Err(SourceError::UnknownSkill(_))));
}

#[tokio::test]
async fn a_missing_directory_is_a_failure_and_not_an_empty_library() {
    let source = DirectorySource::new("trees/missing");
    assert!(matches!(source.list_frontmatters().await, Err(SourceError::Load(_))));
    assert!(matches!(source.load_skill("a").await, Err(SourceError::Load(_))));
}
