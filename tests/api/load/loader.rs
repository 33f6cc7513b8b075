//! `Loader` and its shorthands.

use skills_runtime::serde_json::json;
use skills_runtime::{Loader, Resource, Skill, SkillDiscoveryToolset, SkillSet, list_skills_in_dir};

use super::fixture::{Folder, document, rules, summary};
use crate::support::LIBRARY;

#[test]
fn one_skill_loads_from_its_own_folder_only() {
    assert_eq!(Skill::from_directory("trees/library/office/pdf").ok().as_ref(), LIBRARY.find("pdf"));
    let error = Skill::from_directory("trees/library/office").unwrap_err();
    assert!(error.to_string().contains("such as `trees/library/office/billing`"), "{error}");
}

#[test]
fn an_error_shows_every_diagnostic() {
    let error = SkillSet::from_directory("trees/flawed").unwrap_err();
    for text in [format!("{error}"), format!("{error:?}")] {
        assert!(error.diagnostics().iter().all(|diagnostic| text.contains(&diagnostic.to_string())));
        assert!(text.contains("trees/flawed/weather/SKILL.md:2:7"), "{text}");
    }
}

#[test]
fn advice_names_the_loaders_methods() {
    let folder = Folder::new();
    folder.write("a/SKILL.md", document("a", "allowed-tools: pay\n", "")).write("a/.env", "KEY=1");
    let help = |loader: Loader, root| -> Vec<String> {
        loader.load(root).unwrap_err().diagnostics().iter().map(|found| found.help().to_owned()).collect()
    };
    let expected = [
        r#"add it to the option `Loader::tools`, or accept it with `.allow("unknown-tool@a")`"#,
        r#"move it out of the skill, or leave it out with `Loader::exclude`, or accept it with `.allow("secret-file@a")`"#,
    ];
    assert_eq!(help(Loader::new().tools([""; 0]), folder.join("")), expected);
    assert_eq!(help(Loader::new(), folder.join("gone")), ["check the path; it starts at the current folder"]);
}

#[test]
fn a_diagnostic_serializes_as_the_command_line_prints_it() {
    let error = Skill::from_directory("trees/flawed/weather").unwrap_err();
    let expected = json!([{
        "rule": "name-mismatch",
        "severity": "error",
        "skill": "wether",
        "path": "trees/flawed/weather/SKILL.md",
        "line": 2,
        "column": 7,
        "message": "the name `wether` differs from its folder `weather`",
        "help": r#"write `name: weather`, or accept it with `.allow("name-mismatch@wether")`"#,
    }]);
    assert_eq!(json!(error.diagnostics()), expected);
}

#[test]
fn a_partial_load_keeps_the_good_skills() {
    let loader = Loader::new().warn("truncated-description");
    assert!(loader.load_partial("trees/flawed").0.names().eq(["tides"]));
}

#[test]
fn a_missing_or_empty_folder_is_fine_only_for_a_partial_load() {
    let folder = Folder::new();
    for path in [folder.root(), &folder.join("missing")] {
        assert_eq!(Loader::new().load_partial(path), (SkillSet::default(), Vec::new()));
        assert_eq!(rules(Loader::new().load(path).unwrap_err().diagnostics()), ["no-skills"]);
    }
    assert_eq!(rules(&Loader::new().load_partial(folder.write("file", "").join("file")).1), ["no-skills"]);
}

#[test]
fn levels_and_bindings_are_checked() {
    let folder = Folder::new();
    let fields = "allowed-tools: pay\ngovernance: {guardrails: [audit]}\n";
    folder.write("billing/SKILL.md", document("billing", fields, ""));
    let found = |loader: Loader| rules(&loader.load_partial(folder.root()).1);
    assert!(found(Loader::new().tools(["pay"]).guardrails(["audit"])).is_empty());
    assert_eq!(found(Loader::new().tools(["find"])), ["unknown-tool"]);
    assert_eq!(found(Loader::new().guardrails(["log"])), ["unknown-guardrail"]);
    assert_eq!(found(Loader::new().allow("no-such-rule")), ["invalid-option"]);
    assert!(Loader::new().warn("non-portable-field").load(folder.root()).is_ok());
    assert!(Loader::new().deny("non-portable-field").load(folder.root()).is_err());
}

#[test]
fn a_listing_reads_no_resource() {
    let folder = Folder::new();
    // Only its content gives this file away.
    folder.skill("b", "See [this](gone.md).").skill("a", "").write("a/notes", "-----BEGIN PRIVATE KEY-----");
    let error = SkillSet::from_directory(folder.root()).unwrap_err();
    assert_eq!(rules(error.diagnostics()), ["secret-file", "broken-link"]);

    let listing = list_skills_in_dir(folder.root()).unwrap();
    assert!(listing.iter().map(|s| (s.name(), s.description())).eq([("a", "About a."), ("b", "About b.")]));
    let error = list_skills_in_dir(folder.write("c/SKILL.md", "").root()).unwrap_err();
    assert_eq!(rules(error.diagnostics()), ["missing-frontmatter"]);
}

#[test]
fn files_in_memory_need_plain_and_distinct_paths() {
    let load = |path: &str| {
        let files = [Resource::new("a/SKILL.md", document("a", "", "text")), Resource::new(path, "")];
        Loader::new().load_files("download", &files)
    };
    assert_eq!(summary(&load("a/notes.md").unwrap().0), "a=text");
    for path in ["", "../out", "/root", "a//b", "a\\b", "a", "a/SKILL.md", "a/SKILL.md/below"] {
        assert_eq!(rules(load(path).unwrap_err().diagnostics()), ["unreadable"], "{path}");
    }
}

#[test]
fn a_broken_copy_does_not_take_its_original_down() {
    let folder = Folder::new();
    folder.skill("weather", "new").write("old-weather/SKILL.md", document("weather", "", "old"));
    assert_eq!(summary(&Loader::new().load_partial(folder.root()).0), "weather=new");
}

#[test]
fn a_folder_that_may_be_empty_need_not_match_include() {
    let (skills, diagnostics) = Loader::new().include("office/*").load_partial(Folder::new().root());
    assert!(skills.is_empty() && diagnostics.is_empty(), "{diagnostics:?}");
}

#[test]
fn lenient_reading_repairs_the_fields_and_keeps_the_source() {
    let (folder, saved) = (Folder::new(), "---\nName: A\ndescription: Use when: asked\n---\nDo it.\n");
    folder.write("a/SKILL.md", saved);
    assert!(Loader::new().load(folder.root()).is_err());

    let (skills, warnings) = Loader::new().lenient(true).load(folder.root()).unwrap();
    assert_eq!(rules(&warnings), ["repaired"; 3]);
    let skill = skills.find("a").unwrap();
    assert_eq!(skill.frontmatter(), json!({"name": "a", "description": "Use when: asked"}));
    assert_eq!((skill.instructions(), skill.source()), ("Do it.", saved));
    assert!(Loader::new().lenient(true).deny("repaired").load(folder.root()).is_err());
}

#[cfg(unix)]
#[test]
fn a_link_to_a_skill_outside_the_root_is_followed_only_on_request() {
    let (store, folder) = (Folder::new(), Folder::new());
    std::os::unix::fs::symlink(store.skill("a", "text").join("a"), folder.join("a")).unwrap();
    let error = Loader::new().load(folder.root()).unwrap_err();
    assert_eq!(rules(error.diagnostics()), ["symlink-escape"]);
    assert!(error.diagnostics()[0].help().contains("`Loader::follow_skill_links`"), "{error}");
    assert_eq!(summary(&Loader::new().follow_skill_links(true).load(folder.root()).unwrap().0), "a=text");
}

#[test]
fn when_to_use_follows_the_description_in_the_catalogue_and_is_searched() {
    let built = Skill::builder("a", "Does a thing.").when_to_use(" For <zebras>. ").build().unwrap();
    let folder = Folder::new();
    folder.write("a/SKILL.md", built.source()).skill("b", "");
    let skills = SkillSet::from_directory(folder.root()).unwrap();
    assert!(skills.iter().map(Skill::when_to_use).eq([built.when_to_use(), None]));
    assert_eq!(list_skills_in_dir(folder.root()).unwrap()[0].when_to_use(), Some("For <zebras>."));

    let catalog = SkillDiscoveryToolset::new(&skills).catalog();
    assert!(catalog.text().contains(">Does a thing. For &lt;zebras&gt;.</skill>"), "{}", catalog.text());
    assert!(skills.search("zebra", 5).iter().map(|skill| skill.name()).eq(["a"]));
}
