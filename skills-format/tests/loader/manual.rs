//! Generates `docs/rules.md` from the registry. `UPDATE_EXPECT=1` rewrites it.

use std::fmt::Write;

use expect_test::expect_file;
use skills_format::Rule;

const INTRODUCTION: &str = r#"<!-- Generated from skills-format/src/loader/rules/ by `UPDATE_EXPECT=1 cargo test -p skills-format --all-features`. -->

# Rules

The macro, the run-time loader and `cargo skills check` apply the same rules. An error keeps its skill from
loading, and a warning does not. `cargo skills explain RULE` also shows a bad and a good example.

The options `allow`, `warn` and `deny` set the level of any rule that is not always an error, for all skills or
for one. `@skill` is the skill's name or its folder's. A setting for one skill beats a setting for all, and
otherwise the stricter wins.

```rust
skills!("skills", allow = ["description-length@billing"], deny = ["nested-skill"])
```

A rule is an error when ignoring it gives a wrong result or a leak, and its findings are certain. Otherwise it warns.
A later release may add rules of either kind. Its changelog names each new error, and how to mend or accept it.

| Level | Rule | Fires when |
|---|---|---|
"#;

#[test]
fn the_rule_reference_is_current() {
    let (mut table, mut sections) = (String::new(), String::new());
    for rule in Rule::ALL {
        let level = rule.default_level().describe();
        let (_title, text) = rule.explanation().split_once("\n\n").unwrap();
        let (summary, rest) = text.split_once("\n\n").unwrap();
        let (reason, _examples) = rest.split_once("## Bad").unwrap();
        writeln!(table, "| {level} | [`{rule}`](#{rule}) | {} |", summary.replace('\n', " ")).unwrap();
        write!(sections, "\n## {rule}\n\n{summary}\n\n{}\n", reason.trim_end()).unwrap();
    }
    expect_file![concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/rules.md")]
        .assert_eq(&[INTRODUCTION, &table, &sections].concat());
}
