//! `explain`.

use skills_format::Rule;

use crate::project::Project;

#[test]
fn a_rule_has_its_level_and_its_page() {
    let page = Project::new().run(&["explain", "broken-link"]).exits(0).stdout;
    assert!(page.starts_with("# broken-link\n\nLevel: error\n\n"), "{page}");
    let (_, body) = Rule::BrokenLink.explanation().split_once('\n').unwrap();
    assert!(page.ends_with(body), "{page}");
}

#[test]
fn without_a_rule_all_are_listed() {
    let index = Project::new().run(&["explain"]).exits(0).stdout;
    let listed: Vec<Rule> =
        index.lines().skip(1).map(|line| line.split(' ').next().unwrap().parse().unwrap()).collect();
    assert_eq!(listed, Rule::ALL);
}

#[test]
fn a_mistyped_rule_gets_a_suggestion() {
    Project::new().run(&["explain", "broken-lnk"]).exits(2).remarks("did you mean `broken-link`?");
}
