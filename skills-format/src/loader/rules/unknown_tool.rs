//! An entry of `allowed-tools` that the program does not have.

use super::{Check, Definition};
use crate::limits::FINDINGS;
use crate::loader::document::Mention;
use crate::loader::finding::{Finding, Phrase, code};
use crate::loader::rule::Rule;
use crate::loader::skill::CheckedSkill;
use crate::suggest;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

pub(crate) fn check(skill: &CheckedSkill, tools: &[String]) -> Vec<Finding> {
    unknown(Rule::UnknownTool, "tool", &skill.source, &skill.mentions.tools, tools)
}

/// For the tools that the manifest with this `text` grants to a source.
pub(crate) fn granted(text: &str, mentions: &[Mention], tools: &[String]) -> impl Iterator<Item = Finding> {
    unknown(Rule::UnknownTool, "tool", text, mentions, tools).into_iter()
}

/// A finding for each of the `mentions` in `source` that is not `known`.
pub(super) fn unknown(
    rule: Rule,
    noun: &str,
    source: &str,
    mentions: &[Mention],
    known: &[String],
) -> Vec<Finding> {
    let finding = |Mention { name, span }: &Mention| {
        let message = format!("there is no {noun} {}", code(name));
        Finding::new(rule, message, help(noun, name, known)).at(source, span.clone())
    };
    mentions.iter().filter(|mention| !known.contains(&mention.name)).take(FINDINGS).map(finding).collect()
}

fn help(noun: &str, name: &str, known: &[String]) -> Phrase {
    let known = || known.iter().map(String::as_str);
    let add = Phrase::from("add it to the option ").option(&format!("{noun}s"));
    match (suggest::likely(name, known()), suggest::nearest(name, known(), 1).first()) {
        (Some(likely), _) => format!("write {}", code(likely)).into(),
        (None, Some(nearest)) => add.text(format!(" (the nearest there is {})", code(nearest))),
        (None, None) => add,
    }
}

const EXPLANATION: &str = r#"# unknown-tool

`allowed-tools` names a tool that is not in the `tools` option.

The skill would tell the model to call a tool that it does not have. The rule
runs only where `tools` is given. `Bash(git:*)` names the tool `Bash`. List as a
string any tool that is supplied later, by the host or by the runtime itself,
such as `"load_skill"` or `"read_file"`.

## Bad

`skills/billing/SKILL.md`:

```markdown
---
name: billing
description: Refunds an invoice.
allowed-tools: lookup_invoice isue_refund Bash(git:*)
---
```

```rust
skills!("skills", tools = [lookup_invoice, issue_refund, "Bash"])
```

## Good

`skills/billing/SKILL.md`:

```markdown
---
name: billing
description: Refunds an invoice.
allowed-tools: lookup_invoice issue_refund Bash(git:*)
---
```

```rust
skills!("skills", tools = [lookup_invoice, issue_refund, "Bash"])
```
"#;
