//! A known field whose value has the wrong shape.

use super::{Fact, Findings};
use crate::loader::parse::fields::{self, Expected};
use crate::loader::parse::lists::{self, Separator};
use crate::loader::parse::{Node, Shape};

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Header(header) = fact else { return };
    for (key, node) in header.frontmatter.root.entries().iter().filter(|(_, value)| !value.is_empty()) {
        let key = key.text().unwrap_or_default();
        let mut report = |node: &Node, expected: &str, help: &str| {
            findings.add_at(
                &node.span,
                format!("`{key}` must be {expected}, but holds {}", node.describe()),
                help,
            );
        };
        match fields::expected(key) {
            Expected::Text if node.text().is_none() => {
                let help = "write it as one piece of text, in double quotes if it starts with `[` or `{`";
                report(node, "text", help);
            }
            Expected::List => {
                if let Err(part) = lists::entries(node, Separator::Comma) {
                    let help =
                        format!("write `{key}: [one, two]`, with quotes around an entry that holds `: `");
                    report(part, "text or a list of text", &help);
                }
            }
            Expected::Flag if node.flag().is_none() => {
                report(node, "`true` or `false`", &format!("write `{key}: true`"));
            }
            Expected::Map if !matches!(node.shape, Shape::Map(_)) => {
                report(node, "a map", "write indented `key: value` lines under it");
            }
            _ => {}
        }
    }
}

pub(super) const EXPLANATION: &str = r"# field-type

A known field has the wrong shape, such as a list for `description`.

Its value could only be dropped or guessed at. YAML reads unquoted text that
starts with `[` as a list, and with `{` as a map. The shapes are:

- text: `name`, `description`, `license`, `compatibility`, `version`, `author`
- text or a list of text: `tags`, `allowed-tools`
- `true` or `false`: `disable-model-invocation`
- a map, with values of any shape: `metadata`

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: [Forecasts, storm warnings]
---
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Forecasts and storm warnings.
---
```
";
