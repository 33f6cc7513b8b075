//! What only Claude Code runs.

use crate::fixture::{NOTHING, found, names, with_body, with_fields};

#[test]
fn hooks_are_a_warning() {
    let report = with_fields("hooks:\n  Stop: [x]").check();
    assert_eq!(found(&report), ["unsupported-feature a/SKILL.md:4:1"]);
    assert_eq!(names(&report), ["a"]);
    assert_eq!(found(&with_fields("hooks: {}\nmetadata: {hooks: x}").check()), NOTHING);
}

#[test]
fn a_command_is_told_from_an_example_of_one() {
    for (body, place) in
        [("- `a`: !`git diff`", "5:8"), ("```!\r\ndate\r\n```", "5:1"), ("```\n!`date`\n```", "6:1")]
    {
        assert_eq!(found(&with_body(body).check()), [format!("unsupported-feature a/SKILL.md:{place}")]);
    }
    for body in
        ["`#REF!` or `git !` or `x`", "Write `` !`date` ``.", "````\n```\nNow: !`date`\n````", "Go!`x`"]
    {
        assert_eq!(found(&with_body(body).check()), NOTHING, "{body}");
    }
}
