//! An entry of `allowed-tools` that the program does not have.

use super::{Fact, Findings, advice};

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let (mentions, options) = match fact {
        // An untrusted skill gets only the tools that its source grants. Any other that it lists is for the host.
        Fact::Mentions(skill, options) if !options.provenance.is_untrusted => {
            (&*skill.mentions.tools, options)
        }
        Fact::Grants { tools, options, .. } => (tools, options),
        _ => return,
    };
    if let Some(known) = &options.tools {
        advice::report_unknown("tool", mentions, known, findings);
    }
}

pub(super) const EXPLANATION: &str = r#"# unknown-tool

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
