//! Skills built in code, and what can be done with a set.

use std::time::Duration;

use skills_runtime::{Resource, Skill, SkillDiscoveryToolset, SkillError, SkillGovernance, SkillSet};

use crate::support::{LIBRARY, set_of, skill};

#[test]
fn the_types_can_cross_threads() {
    fn check<T: Clone + Send + Sync + 'static>(value: &T) -> T {
        let value = value.clone();
        std::thread::spawn(|| value).join().unwrap()
    }
    assert_eq!(check(&LIBRARY), LIBRARY);
    assert_eq!(check(LIBRARY.find("pdf").unwrap()).name(), "pdf");
    assert!(!check(&SkillDiscoveryToolset::new(&LIBRARY)).tools().is_empty());
}

#[test]
fn a_set_is_sorted_and_refuses_a_repeated_name() {
    let set = set_of([skill("b"), skill("a-z"), skill("a")]).with_name("letters");
    assert!(set.names().eq(["a", "a-z", "b"]));
    assert_eq!((set.name(), set.find("c")), (Some("letters"), None));

    let twins = ["caf\u{e9}", "cafe\u{301}"].map(|name| skill(name).build().unwrap());
    assert!(matches!(SkillSet::new(twins), Err(SkillError::DuplicateName(_))));
}

#[test]
fn a_set_gives_up_its_skills_in_order() {
    let skills: Vec<Skill> = LIBRARY.clone().into_iter().collect();
    assert!(skills.iter().eq(&LIBRARY));
    let joined = SkillSet::new(LIBRARY.filter(Skill::is_hidden).into_iter().chain(set_of([skill("a")])));
    assert!(joined.unwrap().names().eq(["a", "secret-ops"]));
}

#[test]
fn the_builder_takes_resources_as_they_are() {
    let billing = LIBRARY.find("billing").unwrap();
    let tool = Resource::new("logo.png", "no shebang").executable();
    let built = skill("a").resources(billing.resources().cloned()).resources([tool.clone()]).build().unwrap();
    assert!(built.resources().eq([&tool].into_iter().chain(billing.resources().skip(1))));
}

#[test]
fn filters_keep_what_matches() {
    assert!(LIBRARY.filter_by_tag("payments").names().eq(["billing"]));
    assert!(LIBRARY.filter(Skill::is_hidden).names().eq(["secret-ops"]));
    assert!(LIBRARY.filter_by_tag("none").is_empty());
}

#[test]
fn an_overlay_wins_but_keeps_the_guardrails() {
    let overlay = set_of([skill("billing"), skill("zebra")]);
    let set = LIBRARY.overlay(&overlay).overlay(&overlay);
    assert_eq!(set.len(), LIBRARY.len() + 1);
    let billing = set.find("billing").unwrap();
    assert_eq!(billing.instructions(), "Rules of billing.");
    assert!(billing.guardrails().eq(["no_card_numbers"]));
}

#[test]
fn the_builder_refuses_what_a_file_could_not_hold() {
    let zero = SkillGovernance::new().with_timeout(Duration::ZERO);
    for (builder, reason) in [
        (skill("Upper"), "capital letters"),
        (skill("../up"), "contains '.'"),
        (Skill::builder("a", " "), "description"),
        (Skill::builder("a", "x".repeat(1025)), "description"),
        (skill("a").governance(zero), "timeout"),
        (skill("a").governance(SkillGovernance::new().with_max_result_tokens(0)), "max-result-tokens"),
        (skill("a").compatibility("x".repeat(501)), "compatibility has 501 characters"),
        (skill("a").checklist_item("1", " "), "needs a text"),
        (skill("a").checklist_item("1", "x").checklist_item("1", "y"), "id of its own"),
        (skill("a").resource("../x", ""), "plain path"),
        (skill("a").resources([Resource::new("/x", "")]), "plain path"),
        (skill("a").resource("SKILL.md", ""), "clashes"),
        (skill("a").resource("x", "").resource("x/y", ""), "clashes"),
    ] {
        let message = builder.build().unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn the_builder_takes_a_timeout_too_long_for_a_file() {
    let endless = SkillGovernance::new().with_timeout(Duration::MAX);
    assert_eq!(skill("a").governance(endless).build().unwrap().governance(), endless);
}

#[test]
fn metadata_that_a_file_would_read_as_a_field_is_one_or_is_refused() {
    let built = skill("a").metadata("version", "1.10").metadata("author", "x").author("y").build().unwrap();
    assert_eq!((built.version(), built.author()), (Some("1.10"), Some("y")));
    for key in ["tags", "governance.timeout"] {
        let error = skill("a").metadata(key, "10").build().unwrap_err();
        assert!(error.to_string().contains("read back as a field"), "{error}");
    }
}
