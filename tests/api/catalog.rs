//! The catalogue in the prompt, and its budget.

use skills_runtime::{
    RECOMMENDED_SKILL_INSTRUCTIONS, Skill, SkillDiscoveryToolset, SkillSet, prompt_with_skill_instructions,
};

use crate::support::{LIBRARY, awkward_text, for_each_seed, set_of};

fn wordy(count: usize) -> SkillDiscoveryToolset {
    let skills = (0..count).map(|index| Skill::builder(format!("s{index:04}"), "long text ".repeat(50)));
    SkillDiscoveryToolset::new(&set_of(skills))
}

#[test]
fn the_prompt_is_instructions_then_catalogue_then_base() {
    let toolset = SkillDiscoveryToolset::new(&LIBRARY);
    let catalog = toolset.catalog();
    assert_eq!(
        toolset.prompt("Base."),
        [RECOMMENDED_SKILL_INSTRUCTIONS, catalog.text(), "Base."].join("\n\n")
    );
    assert!(catalog.text().contains("billing") && !catalog.text().contains("secret-ops"));
    assert_eq!(prompt_with_skill_instructions("Base."), format!("{RECOMMENDED_SKILL_INSTRUCTIONS}\n\nBase."));
}

#[test]
fn a_set_with_nothing_to_show_adds_nothing() {
    for set in [SkillSet::default(), LIBRARY.filter(Skill::is_hidden)] {
        let toolset = SkillDiscoveryToolset::new(&set);
        assert_eq!((toolset.prompt("Base.").as_str(), toolset.tools().len()), ("Base.", 0));
    }
}

#[test]
fn descriptions_are_shortened_before_skills_are_left_out() {
    let cuts = |count| {
        let catalog = wordy(count).catalog();
        assert!(catalog.text().len() <= 16_000);
        (catalog.shortened().len(), catalog.omitted().len())
    };
    assert_eq!((cuts(20), cuts(100)), ((0, 0), (100, 0)));

    let (shortened, omitted) = cuts(1000);
    assert!(shortened > 100 && shortened + omitted == 1000);
    assert!(wordy(1000).catalog().text().contains(&format!("{omitted} more not shown")));
    assert_eq!(wordy(1000).catalog().listed().len(), shortened);
    assert_eq!(wordy(1000).tools(), wordy(1).tools());
}

#[test]
fn every_budget_holds_by_the_users_counter() {
    let words = |text: &str| text.split_whitespace().count();
    for budget in (20..1200).step_by(37) {
        let catalog = wordy(30).with_token_counter(words).with_catalog_budget(budget).catalog();
        assert!((budget.saturating_sub(35)..=budget).contains(&words(catalog.text())), "{budget}");
    }
    assert_eq!(wordy(30).with_catalog_budget(0).catalog().omitted().len(), 30);
}

#[test]
fn no_description_breaks_out() {
    for_each_seed(300, |rng| {
        let set = set_of(["a", "b"].map(|name| Skill::builder(name, awkward_text(rng))));
        let catalog = SkillDiscoveryToolset::new(&set).catalog();
        let count = |c| catalog.text().matches(c).count();
        assert_eq!((count('<'), count('>'), count('\n')), (6, 6, 3), "{}", catalog.text());
    });
}
