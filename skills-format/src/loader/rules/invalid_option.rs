//! An option that cannot be followed.

use super::{BadSetting, Fact, Findings, Phrase, Setting, UnknownRule, code};
use crate::loader::options::Filter;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    if let Fact::Glob(glob) = fact
        && let Err(error) = Filter::compile(glob)
    {
        let help = "`*` stays within one name and `**` stands for whole folders, as in `**/*.psd`";
        findings.add(format!("the glob {} is malformed: {}", code(glob), error.msg), help);
    }
    let Fact::Options(options, _) = fact else { return };
    for (level, text) in &options.levels {
        match Setting::parse(*level, text) {
            Ok(_) => continue,
            Err(BadSetting::UnknownRule(UnknownRule { name, likely })) => {
                let help = match likely {
                    Some(likely) => &format!("write `{likely}`"),
                    None => "write a rule's name as a message shows it in brackets",
                };
                findings.add(format!("there is no rule {}", code(&name)), help)
            }
            Err(BadSetting::NoSkill) => {
                findings.add(format!("{} names no skill", code(text)), "write `rule` or `rule@skill`")
            }
            Err(BadSetting::Lowers(rule)) => {
                let help = Phrase::from("mend the skill, or leave its folder out with ").option("exclude");
                findings.add(format!("`{rule}` is always an error, so its level cannot be lowered"), help)
            }
        };
    }
}

pub(super) const EXPLANATION: &str = r#"# invalid-option

An option names an unknown rule, lowers one that is always an error, or holds a
malformed glob.

An option that did nothing would hide the mistake. `allow`, `warn` and `deny`
take `rule` or `rule@skill`. In a glob, `*` stays within one name and `**`
stands for whole folders.

## Bad

```rust
skills!("skills", allow = ["broken-links"])
```

## Good

```rust
skills!("skills", allow = ["broken-link"])
```
"#;
