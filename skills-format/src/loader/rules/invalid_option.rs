//! An option that cannot be followed.

use glob::PatternError;

use super::{Check, Definition};
use crate::loader::finding::{Finding, Phrase, code};
use crate::loader::rule::Rule;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

pub(crate) fn unknown_rule(name: &str, likely: Option<&str>) -> Finding {
    let help = likely.map_or_else(
        || "write a rule's name as a message shows it in brackets".to_owned(),
        |likely| format!("write `{likely}`"),
    );
    Finding::new(Rule::InvalidOption, format!("there is no rule {}", code(name)), help)
}

/// For a `setting` that ends at its `@`.
pub(crate) fn empty_skill(setting: &str) -> Finding {
    Finding::new(
        Rule::InvalidOption,
        format!("{} names no skill", code(setting)),
        "write `rule` or `rule@skill`",
    )
}

pub(crate) fn cannot_lower(rule: Rule) -> Finding {
    let message = format!("`{rule}` is always an error, so its level cannot be lowered");
    let help = Phrase::from("mend the skill, or leave its folder out with ").option("exclude");
    Finding::new(Rule::InvalidOption, message, help)
}

pub(crate) fn malformed_glob(glob: &str, error: &PatternError) -> Finding {
    let help = "`*` stays within one name and `**` stands for whole folders, as in `**/*.psd`";
    Finding::new(Rule::InvalidOption, format!("the glob {} is malformed: {}", code(glob), error.msg), help)
}

const EXPLANATION: &str = r#"# invalid-option

An option names an unknown rule, lowers one that is always an error, or holds a
malformed glob.

An option that did nothing would hide the mistake. `allow`, `warn` and `deny`
take `rule` or `rule@skill`. In a glob, `*` stays within one name and `**`
stands for whole folders.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

```rust
skills!("skills", allow = ["broken-links"])
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

```rust
skills!("skills", allow = ["broken-link"])
```
"#;
