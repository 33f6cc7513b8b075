//! A known field whose value has the wrong shape.

use super::{Check, Definition, Findings};
use crate::loader::document::lists::{self, Separator};
use crate::loader::document::{Header, Node, Shape};

pub(crate) const RULE: Definition = Definition { check: Check::Header(check), explanation: EXPLANATION };

fn check(header: &Header<'_>, findings: &mut Findings<'_>) {
    let mut report = |key: &str, node: &Node, expected: &str, help: &str| {
        findings.add(&node.span, format!("`{key}` must be {expected}, but holds {}", node.describe()), help);
    };
    for (key, node) in header.root.entries().iter().filter(|(_, value)| !value.is_empty()) {
        match key.text().unwrap_or_default() {
            key @ ("name" | "description" | "license" | "compatibility" | "version" | "author")
                if node.text().is_none() =>
            {
                let help = "write it as one piece of text, in double quotes if it starts with `[` or `{`";
                report(key, node, "text", help);
            }
            key @ ("tags" | "allowed-tools") => {
                if let Err(part) = lists::entries(node, Separator::Comma) {
                    let help =
                        format!("write `{key}: [one, two]`, with quotes around an entry that holds `: `");
                    report(key, part, "text or a list of text", &help);
                }
            }
            key @ "disable-model-invocation" if node.flag().is_none() => {
                report(key, node, "`true` or `false`", &format!("write `{key}: true`"));
            }
            key @ "metadata" if !matches!(node.shape, Shape::Map(_)) => {
                report(key, node, "a map", "write indented `key: value` lines under it");
            }
            _ => {}
        }
    }
}

const EXPLANATION: &str = r"# field-type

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
