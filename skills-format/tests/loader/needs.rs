//! `requires`, and other kits' fields for the same.

use skills_format::Options;
use skills_format::interpreter::{Interpreter, TYPESCRIPT};
use skills_format::needs::{npm_package, python_package};

use crate::fixture::{NOTHING, found, loaded, names, with_fields};

/// Each need of a skill with these `fields`, as `list entry`.
fn needs(fields: &str) -> Vec<String> {
    let report = with_fields(fields).skill("b").check();
    assert_eq!(found(&report), NOTHING);
    let lists = report.skills[0].fields.requires.lists().into_iter();
    lists.flat_map(|(list, entries)| entries.iter().map(move |entry| format!("{list} {entry}"))).collect()
}

#[test]
fn every_kits_spelling_is_read() {
    let own = "requires:\n  skills: [kit:b]\n  npm: ['@x/y@^1', sharp]\n  programs: soffice jq\n  hosts: [a.example]";
    let expected =
        ["skills b", "npm @x/y@^1", "npm sharp", "programs soffice", "programs jq", "hosts a.example"];
    assert_eq!(needs(own), expected);
    assert_eq!(needs("metadata:\n  requires.env: A, B\ndepends: [b]"), ["skills b", "env A", "env B"]);
    let openclaw = "metadata: {openclaw: {requires: {bins: [gh], anyBins: [a, b], env: [KEY]}}}";
    assert_eq!(needs(openclaw), ["programs gh", "any_program a", "any_program b", "env KEY"]);
    assert_eq!(needs("required_environment_variables: [{name: KEY, help: Ask.}]"), ["env KEY"]);
}

#[test]
fn a_packages_own_commas_and_spaces_do_not_split_it() {
    let expected = ["python a>=1,<2", "python b >= 3", "python c; os_name == 'nt'"];
    assert_eq!(needs("requires:\n  python: [a>=1,<2, b >= 3, \"c; os_name == 'nt'\"]"), expected);
    assert_eq!(needs("metadata:\n  requires.python: a[x,y]>=1,<2 b"), ["python a[x,y]>=1,<2", "python b"]);
}

#[test]
fn another_tools_shape_is_kept_and_is_no_error() {
    for fields in [
        "requires: [x, y]",
        "requires: a browser",
        "requires: {mcp: [x], python: '>=3.10'}",
        "required: true",
    ] {
        assert_eq!(needs(fields), NOTHING);
        assert!(loaded(&with_fields(fields)).fields.frontmatter.is_some());
    }
}

#[test]
fn a_required_skill_must_be_in_a_whole_set() {
    let fixture = with_fields("requires:\n  skills: [b, c]").skill("b");
    assert_eq!(found(&fixture.check()), ["missing-skill a/SKILL.md:5:15"]);
    assert_eq!(
        names(&fixture.check_with(&Options { is_part_of_set: true, ..Options::default() })),
        ["a", "b"]
    );
    let without_b = Options { exclude: vec!["b".to_owned()], ..Options::default() };
    assert_eq!(found(&fixture.check_with(&without_b)).len(), 2);
}

#[test]
fn only_a_name_and_versions_are_a_package() {
    assert_eq!(python_package("A_b[c] >=1; os_name == 'nt'"), Some("A_b"));
    for entry in
        ["-e .", "./a", "a @ https://example.com/a.whl", "a --index-url x", "a==${KEY}", "a==1\n-r b", ""]
    {
        assert_eq!(python_package(entry), None, "{entry}");
    }
    assert_eq!(npm_package("@a/b@>=1 <2"), Some(("@a/b", ">=1 <2")));
    for entry in ["a@file:..", "a@..", "a@github:b/c", "a@b/c", "a@npm:b", "../a", "-g", "@"] {
        assert_eq!(npm_package(entry), None, "{entry}");
    }
}

#[test]
fn typescript_never_goes_to_npx() {
    for first_line in ["", "#!/usr/bin/env npx tsx", "#!/usr/bin/env -S npx -y tsx", "#!/usr/bin/env ts-node"]
    {
        assert_eq!(Interpreter::of("a.ts", first_line.as_bytes()).unwrap().programs, TYPESCRIPT);
    }
}
