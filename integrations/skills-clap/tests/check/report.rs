//! What a failed check says.

use expect_test::expect;
use skills_runtime::{Skill, SkillSet};

use crate::support::mytool;

#[test]
fn every_finding_has_its_place_and_the_nearest_name() {
    let first = Skill::builder("first", "Use for `mytool snyc`.")
        .instructions("Run `mytool sync --dry --secrets -F -dry-run`.\n\n`mytool push -o yml`")
        .resource("references/more.MD", "\u{feff}`mytool remote add gti`")
        .resource("notes.txt", "`mytool nope`");
    let second = Skill::builder("second", "More.").instructions("`mytool remote lst`").hidden(true);
    let skills = SkillSet::new([first, second].map(|skill| skill.build().unwrap())).unwrap();

    let error = skills_clap::check(&skills, mytool()).unwrap_err();
    expect![[r"
        the skills do not match the command line
        first/SKILL.md:3:31: `mytool` has no subcommand `snyc`; the nearest is `sync`
        first/SKILL.md:5:18: `mytool sync` has no flag `--dry`; the nearest is `--dry-run`
        first/SKILL.md:5:24: `mytool sync` has no flag `--secrets`; the nearest is `--verbose`
        first/SKILL.md:5:34: `mytool sync` has no flag `-F`; the nearest is `-f`
        first/SKILL.md:5:37: `mytool sync` has no flag `-d`; the nearest is `--dry-run`
        first/SKILL.md:7:17: `--format` has no value `yml`; the nearest is `yaml`
        first/references/more.MD:1:20: `[kind]` has no value `gti`; the nearest is `git`
        second/SKILL.md:6:16: `mytool remote` has no subcommand `lst`; the nearest is `list`
        help: to spare a block that is meant to differ, put <!-- skills:ignore --> before it"]]
    .assert_eq(&error.to_string());
    assert_eq!(format!("{error:?}"), error.to_string());
    let last = error.findings().last().unwrap();
    assert_eq!((last.path(), last.nearest()), ("second/SKILL.md", Some("list")));
}
