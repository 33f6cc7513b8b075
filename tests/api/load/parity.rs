//! The macro, the loader and an `include_dir::Dir` agree. `tests/compile` has the macro's diagnostics.

use include_dir::{Dir, DirEntry, File, include_dir};
use skills_runtime::{Loader, SkillSet, skills};

use super::fixture::{assert_same, rules};
use crate::support::LIBRARY;

pub(super) static INCLUDED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/trees/library");
static FLAWED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/trees/flawed");

#[test]
fn one_tree_gives_the_same_skills() {
    assert_same(&SkillSet::from_directory("trees/library").unwrap(), &LIBRARY);
    assert_same(&Loader::new().load_included("trees/library", &INCLUDED).unwrap().0, &LIBRARY);
}

#[test]
fn one_tree_gives_the_same_diagnostics() {
    let error = Loader::new().load("trees/flawed").unwrap_err();
    assert_eq!(Loader::new().load_included("trees/flawed", &FLAWED).unwrap_err(), error);
    assert_eq!(Loader::new().load_partial("trees/flawed").1, error.diagnostics());
    let mut found = rules(error.diagnostics());
    found.sort_unstable();
    let expected = [
        "broken-link",
        "crlf-script",
        "invalid-governance",
        "missing-frontmatter",
        "missing-skill-file",
        "misspelled-field",
        "name-mismatch",
        "truncated-description",
    ];
    assert_eq!(found, expected);
}

#[test]
fn options_have_the_same_effect() {
    let embedded = skills!(
        "trees/flawed",
        include = ["w*", "t*"],
        exclude = ["**/*.sh"],
        allow = ["name-mismatch@weather", "truncated-description"],
    );
    let loader = Loader::new().include("w*").include("t*").exclude("**/*.sh");
    let loader = loader.allow("name-mismatch@weather").allow("truncated-description");
    assert!(embedded.names().eq(["tides", "wether"]));
    for loaded in [loader.load("trees/flawed"), loader.load_included("trees/flawed", &FLAWED)] {
        let (skills, warnings) = loaded.unwrap();
        assert_same(&skills, &embedded);
        assert_eq!(warnings, []);
    }
}

#[test]
fn a_subfolder_of_a_dir_is_a_tree_of_its_own() {
    let billing = INCLUDED.get_dir("office/billing").unwrap();
    let embedded = skills!("trees/library/office/billing");
    assert_same(&Loader::new().load_included("", billing).unwrap().0, &embedded);
    let error = Loader::new().load_included("invoices", billing).unwrap_err();
    assert_eq!(rules(error.diagnostics()), ["name-mismatch"]);
}

#[test]
fn a_dir_may_hold_what_a_disk_may() {
    const SKILL: &[DirEntry<'_>] = &[
        DirEntry::File(File::new("a/SKILL.md", b"---\nname: a\ndescription: b\n---\n")),
        DirEntry::File(File::new("a/x\\y.md", b"text")),
    ];
    static TREE: Dir<'_> =
        Dir::new("", &[DirEntry::Dir(Dir::new("a", SKILL)), DirEntry::Dir(Dir::new("b", &[]))]);
    let (skills, warnings) = Loader::new().warn("unread-skill").load_included("skills", &TREE).unwrap();
    assert_eq!(rules(&warnings), ["unread-skill", "non-portable-path"]);
    assert_eq!(skills.find("a").unwrap().resource("x\\y.md").unwrap().bytes(), b"text");
}
