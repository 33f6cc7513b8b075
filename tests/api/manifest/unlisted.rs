//! The user's own skills beside a manifest that does not list them.

use skills_runtime::{Diagnostic, Loader};

use super::{edit, load, sample};
use crate::load::fixture::{Folder, rules};

fn found(loader: &Loader, folder: &Folder) -> Vec<Diagnostic> {
    loader.load_partial(folder.join("skills.toml")).1
}

#[test]
fn each_is_reported_with_lines_that_bring_it_in() {
    for own in ["", "[sources.own]\npath = \"skills/billing\"\n"] {
        let folder = sample();
        edit(&folder, "skills.toml", "[sources.own]\npath = \"skills\"\n", own);
        folder.skill("skills/office/memo", "").skill("notes", "").skill("café", "");
        while let Some(first) = found(&Loader::new(), &folder).first() {
            assert_eq!(first.rule().name(), "unread-skill", "{first}");
            let quoted: Vec<_> = first.help().split('`').collect();
            folder.write(
                "skills.toml",
                format!("{}{}\n{}\n", folder.read("skills.toml"), quoted[1], quoted[3]),
            );
        }
        assert!(load(&folder).names().eq(["billing", "café", "memo", "notes", "pdf", "tides", "xlsx"]));
    }
}

#[test]
fn hidden_deep_and_deliberately_left_ones_are_not() {
    let folder = sample();
    folder
        .skill(".hidden", "")
        .skill(".claude/skills/a", "")
        .skill("tests/fixtures/b", "")
        .skill("skills/draft", "");
    edit(&folder, "skills.toml", "path = \"skills\"", "path = \"./skills/\"\nexclude = [\"draft\"]");
    assert_eq!(found(&Loader::new(), &folder), []);

    folder.skill("notes", "");
    assert_eq!(rules(&found(&Loader::new(), &folder)), ["unread-skill"]);
    for loader in [Loader::new().allow("unread-skill@notes"), Loader::new().exclude("notes")] {
        assert_eq!(found(&loader, &folder), []);
    }
}

#[test]
#[cfg(unix)]
fn nor_is_one_that_a_source_links_to() {
    let folder = sample();
    std::os::unix::fs::symlink("../notes", folder.skill("notes", "").join("skills/notes")).unwrap();
    assert_eq!(found(&Loader::new().follow_skill_links(true), &folder), []);
}
