//! Which folders are skills.

use skills_format::{MemoryTree, Options, check};

use crate::fixture::{Fixture, NOTHING, found, loaded, names, paths, source, with_body};

#[test]
fn skills_are_found_at_any_depth_and_sorted_by_name() {
    let report = Fixture::new().skill(".curated/c").skill("x/y/a").skill("b").file("README.md", "").check();
    assert_eq!(found(&report), NOTHING);
    assert_eq!(names(&report), ["a", "b", "c"]);
    assert_eq!(report.skills[0].file, "x/y/a/SKILL.md");
}

#[test]
fn the_root_may_be_a_skill() {
    let fixture = Fixture::new().skill("a").file("a/r/n.md", "").skill("b");
    for root in ["a", "a/", "a/.", "a/r/.."] {
        let report = fixture.check_at(root);
        assert_eq!(names(&report), ["a"], "{root}");
        assert_eq!(paths(&report.skills[0]), ["r/n.md"]);
    }
}

#[test]
fn a_root_without_skills_is_an_error() {
    let fixture = Fixture::new().file("README.md", "");
    assert_eq!(found(&fixture.check()), ["no-skills skills"]);
    assert_eq!(found(&fixture.check_at("nowhere")), ["no-skills nowhere"]);
    assert_eq!(found(&fixture.check_at("README.md")), ["no-skills README.md"]);
    assert_eq!(found(&fixture.check_at("README.md/a")), ["no-skills README.md/a"]);
}

#[test]
fn the_search_stops_at_a_skill() {
    let template = Fixture::new().skill("a").file("a/assets/SKILL.md", "---\nname: {{name}}\n---\n");
    assert_eq!(paths(&loaded(&template)), ["assets/SKILL.md"]);
    let report = Fixture::new().skill("a").skill("a/b").check();
    assert_eq!(found(&report), ["nested-skill a/b/SKILL.md"]);
    assert_eq!(names(&report), ["a"]);
}

#[test]
fn junk_is_left_out() {
    let junk =
        [".git/x", "node_modules/p/SKILL.md", "__pycache__/x", ".venv/x", "m.pyc", ".DS_Store", "Thumbs.db"];
    let mut fixture = Fixture::new().skill("a").file("a/r/target/kept", "");
    let side_files = [
        "._SKILL.md",
        "__MACOSX/b/SKILL.md",
        ".#SKILL.md",
        "#SKILL.md#",
        "SKILL.md~",
        ".SKILL.md.swp",
        ".n.swo",
    ];
    for path in junk.into_iter().chain(side_files).chain(["target/CACHEDIR.TAG", "target/p/SKILL.md"]) {
        fixture = fixture.file(path, "").file(&format!("a/{path}"), "");
    }
    assert_eq!(paths(&loaded(&fixture)), ["r/target/kept"]);
}

#[test]
fn a_skill_file_in_another_case_is_read() {
    let report = Fixture::new().file("a/skill.md", source("a", "", "")).check();
    assert_eq!(found(&report), ["skill-file-case a/skill.md"]);
    assert_eq!(paths(&report.skills[0]), NOTHING);
}

#[test]
fn a_folder_that_looks_like_a_skill_is_a_warning() {
    for clue in ["b/scripts/x", "b/references/x", "b/assets/x", "b/SKILL.md.txt", "b/SKILLS.md"] {
        assert_eq!(
            found(&Fixture::new().skill("a").file(clue, "").check()),
            ["missing-skill-file b"],
            "{clue}"
        );
    }
    let category = Fixture::new().skill("a").skill("b/c").file("b/scripts/x", "").file("d/notes.md", "");
    assert_eq!(found(&category.check()), NOTHING);
}

#[test]
fn every_problem_is_reported_and_good_skills_are_kept() {
    let fixture = with_body("[x](x.md)").file("b/SKILL.md", "# Title").file("b/.env", "");
    let report =
        fixture.file("c/SKILL.md", source("x", "", "")).skill("d").skill("e/d").file("e/d/n.md", "").check();
    let expected = [
        "broken-link a/SKILL.md:5:5",
        "missing-frontmatter b/SKILL.md:1:1",
        "secret-file b/.env",
        "name-mismatch c/SKILL.md:2:7",
        "duplicate-name e/d/SKILL.md:2:7",
    ];
    assert_eq!(found(&report), expected);
    assert_eq!(names(&report), ["d"]);
    assert_eq!(report.rejected, ["a", "b", "c", "d"]);
}

#[test]
fn names_that_share_a_variant_clash_only_in_the_enum_form() {
    let fixture = Fixture::new().skill("a-1").skill("a1");
    assert_eq!(found(&fixture.check()), NOTHING);
    let options = Options { variant: Some(|name| name.replace('-', "")), ..Options::default() };
    assert_eq!(found(&fixture.check_with(&options)), ["duplicate-name a1/SKILL.md:2:7"]);
}

#[test]
fn disk_and_memory_agree_on_a_tree_large_enough_for_threads() {
    let (mut disk, mut memory) = (Fixture::new(), MemoryTree::new("skills"));
    for number in 0..70 {
        let text = source(&format!("s{number}"), "", &format!("[x]({}.sh)", number % 2));
        for (name, text) in [("SKILL.md", text), ("0.sh", "#!/bin/sh\n".to_owned())] {
            let path = format!("s{number}/{name}");
            disk = disk.file(&path, &text);
            memory.insert(&path, text.into_bytes(), false);
        }
    }
    let report = disk.check();
    assert_eq!((report.skills.len(), report.rejected.len()), (35, 35));
    assert!(report.rejected.is_sorted());
    assert_eq!(report, check(&memory, &Options::default()));
}
