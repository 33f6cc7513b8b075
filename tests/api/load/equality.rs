//! Skills and listings differ whenever a reader of them could tell, since that is how changes are announced.

use std::sync::{Arc, Mutex};

use skills_runtime::{
    Frontmatter, Loader, Resource, Skill, SkillRuntime, SkillSet, Source, SourceError, async_trait,
};

use super::fixture::assert_same;
use crate::support::{set_of, skill};

/// A source that lists one name and description, and nothing more.
struct Listing(Mutex<(&'static str, &'static str)>);

#[async_trait]
impl Source for Listing {
    async fn list_frontmatters(&self) -> Result<Vec<Frontmatter>, SourceError> {
        let (name, description) = *self.0.lock().unwrap();
        Ok(vec![Frontmatter::new(name, description)])
    }

    async fn load_skill(&self, name: &str) -> Result<Skill, SourceError> {
        Err(SourceError::UnknownSkill(name.to_owned()))
    }
}

fn read(source: &str) -> SkillSet {
    Loader::new().load_files("a", &[Resource::new("SKILL.md", source)]).unwrap().0
}

#[tokio::test]
async fn a_refresh_that_changes_only_a_listed_name_or_description_gives_other_skills() {
    for (relisted, is_same) in [(("a", "Old."), true), (("a", "New."), false), (("b", "Old."), false)] {
        let source = Arc::new(Listing(Mutex::new(("a", "Old."))));
        let builder = SkillRuntime::builder(&SkillSet::default()).discovery(true);
        let runtime = builder.build_from(Arc::clone(&source)).await.unwrap();
        let before = runtime.skills();

        *source.0.lock().unwrap() = relisted;
        runtime.refresh().await.unwrap();
        assert_eq!(runtime.skills() == before, is_same, "{relisted:?}");
    }
}

#[test]
fn frontmatters_differ_in_what_json_would_not_show() {
    let of = |set: &SkillSet| Frontmatter::from(set.find("a").unwrap());
    let with = |fields: &str| of(&read(&format!("---\nname: a\ndescription: x\n{fields}\n---\n")));
    assert_ne!(with("version: 1.1"), with("version: 1.10"));
    assert_ne!(with("metadata: {api: 1.1}"), with("metadata: {api: 1.10}"));
    assert_eq!(with("metadata: {x: 1, y: 2}"), with("metadata: {y: 2, x: 1}"));

    let plain = set_of([skill("a")]);
    assert_ne!(of(&set_of([skill("a").guardrail_name("audit")]).overlay(&plain)), of(&plain));
}

#[test]
fn a_guardrail_named_in_code_is_read_back_from_the_skill_file() {
    let built = set_of([skill("a").guardrail_name("audit").guardrail_name(" ").guardrail_name("no, cards")]);
    let skill = built.find("a").unwrap();
    assert!(skill.guardrails().eq(["audit", "no, cards"]));
    assert_same(&read(skill.source()), &built);
}
