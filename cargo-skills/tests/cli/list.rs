//! `list`.

use expect_test::expect;
use serde_json::json;
use skills_runtime::{SkillDiscoveryToolset, SkillSet};

use crate::project::{Project, each, mixed};

#[test]
fn the_table_has_each_skills_cost_and_gist() {
    let project = Project::new()
        .skill("billing", &"Refund a charge. ".repeat(9), &"Find the invoice. ".repeat(100))
        .skill("天气", "|\n  Forecast\n  rain.", "Look up.")
        .skill("deploy", "Ship it.\ndisable-model-invocation: true", "Ask first.");
    expect![[r"
        NAME     CATALOG  INSTRUCTIONS  DESCRIPTION
        billing       46           450  Refund a charge. Refund a charge. Refund a charge. Refund a…
        deploy         0             3  Ship it.
        天气          11             2  Forecast rain.

        3 skills: about 57 tokens in the catalogue, and 455 more if all are loaded
    "]]
    .assert_eq(&project.run(&["list"]).exits(0).stdout);
}

#[test]
fn json_has_the_costs_of_what_a_model_is_sent() {
    let project = Project::new().skill("billing", "Refund a charge.", "One.\r\nTwo.\r\nThree.");
    let set = SkillSet::from_directory(project.path("skills")).unwrap();
    let catalog = SkillDiscoveryToolset::new(&set).catalog();
    let entry = catalog.text().split_inclusive('\n').find(|line| line.contains("billing")).unwrap();
    let expected = json!([{
        "name": "billing",
        "description": "Refund a charge.",
        "path": "skills/billing/SKILL.md",
        "catalog_tokens": entry.len().div_ceil(4),
        "instruction_tokens": "One.\nTwo.\nThree.".len().div_ceil(4),
    }]);
    assert_eq!(project.run(&["list", "--format", "json"]).exits(0).json(), expected);
}

#[test]
fn what_the_catalogue_cuts_is_marked() {
    let long = "Long enough to be cut. ".repeat(9);
    let project = Project::new().skill("a", "Short.", "").skill("b", &long, "").skill("c", &long, "");
    let run = project.run(&["list", "--catalog-budget", "65"]).exits(0);
    let lines: Vec<&str> = run.stdout.lines().collect();
    assert!(lines[1].ends_with("  Short.") && lines[2].contains("  [shortened] Long"), "{lines:?}");
    assert!(lines[3].contains("  [left out] Long"), "{lines:?}");
    assert_eq!(
        lines[6],
        "To fit its budget of 65 tokens, the catalogue has 1 description shortened and 1 skill left out"
    );

    let json = project.run(&["list", "--catalog-budget", "65", "--format", "json"]).exits(0).json();
    let cuts = [0, 1, 2].map(|index| json[index]["catalog_cut"].as_str());
    assert_eq!(cuts, [None, Some("shortened"), Some("omitted")]);
}

#[test]
fn the_default_budget_is_the_runtimes() {
    let long = "word ".repeat(200);
    let project =
        (0..150).fold(Project::new(), |project, index| project.skill(&format!("s{index}"), &long, ""));
    let catalog =
        SkillDiscoveryToolset::new(&SkillSet::from_directory(project.path("skills")).unwrap()).catalog();
    let table = project.run(&["list"]).exits(0).stdout;
    assert!(catalog.omitted().len() > 0);
    assert_eq!(table.matches("[left out]").count(), catalog.omitted().len());
}

#[test]
fn a_skill_with_errors_is_listed_if_it_can_be_read() {
    let project = mixed().file("skills/notes/SKILL.md", "No frontmatter.");
    let run = project.run(&["list", "--format", "json"]).exits(0);
    assert_eq!(each(&run.json(), "name"), ["billing", "chat", "wether"]);
    expect![[r"
        warning: left out `notes`: skills/notes/SKILL.md:1: [missing-frontmatter] the file does not start with a `---` line; start with a `---` line, then `name:` and `description:` lines, then another `---` line
        warning: skills/weather/SKILL.md:2: [name-mismatch] the name `wether` differs from its folder `weather`; write `name: weather`, or accept it with `--allow name-mismatch@wether`
    "]].assert_eq(&run.stderr);

    assert_eq!(project.run(&["list", "skills/weather", "--allow", "name-mismatch"]).exits(0).stderr, "");
    project.run(&["list", "skills/weather", "--deny", "name-mismatch"]).exits(1).remarks("left out `wether`");
    project.run(&["list", "--allow", "nothing"]).exits(1).remarks("error: [invalid-option]");
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_tree_is_followed_only_to_a_whole_skill() {
    let project = mixed().file("store/other/SKILL.md", "---\nname: other\ndescription: b\n---\n");
    std::os::unix::fs::symlink("../store", project.path("skills/all")).unwrap();
    assert!(!project.run(&["list"]).remarks("[symlink-escape]").stdout.contains("other"));
    std::os::unix::fs::symlink("../store/other", project.path("skills/other")).unwrap();
    assert!(project.run(&["list"]).stdout.contains("other"));
}

#[test]
fn resources_are_not_looked_at() {
    let project = Project::new().skill("a", "b", "[c](gone.md)").file("skills/a/.env", "KEY=1");
    project.run(&["check"]).exits(1);
    assert_eq!(project.run(&["list"]).exits(0).stderr, "");
}
