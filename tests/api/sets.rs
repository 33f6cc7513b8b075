//! Skills built in code, and what can be done with a set.

use std::time::Duration;

use skills_runtime::{Skill, SkillDiscoveryToolset, SkillError, SkillGovernance, SkillSet};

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
        (skill("a").checklist_item("1", "x").checklist_item("1", "y"), "id of its own"),
        (skill("a").resource("../x", ""), "plain path"),
        (skill("a").resource("/x", ""), "plain path"),
        (skill("a").resource("SKILL.md", ""), "clashes"),
        (skill("a").resource("x", "").resource("x/y", ""), "clashes"),
    ] {
        let message = builder.build().unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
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
