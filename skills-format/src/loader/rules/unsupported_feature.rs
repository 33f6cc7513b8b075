//! Something that Claude Code would run for a skill, and that is not run here.

use super::{Fact, Findings};
use crate::unsupported;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    match fact {
        Fact::Header(header) if header.document.fields.has_hooks => {
            if let Some((key, _)) = header.frontmatter.root.entry("hooks") {
                let help = "do the same with a guardrail, and remove `hooks`";
                findings.add_at(&key.span, "`hooks` are never run, so they guard nothing", help);
            }
        }
        Fact::Body(body) => {
            for command in unsupported::commands(body.text()) {
                findings.add_at(
                    &(body.span.start + command.start..body.span.start + command.end),
                    "this command is never run, so the model does not get its output",
                    "put it in a script, and tell the model to run that",
                );
            }
        }
        _ => {}
    }
}

pub(super) const EXPLANATION: &str = r"# unsupported-feature

A skill has `hooks`, or a `` !`command` `` in its instructions.

Claude Code runs hooks around tool calls, and replaces such a command with its
output. Here neither is run. The model is told so with the instructions, even
where the rule is allowed. An example in a code span or a code block passes.

## Bad

`skills/release/SKILL.md`:

```markdown
---
name: release
description: Writes the notes for a release.
---
Sum up these commits: !`git log --oneline`
```

## Good

`skills/release/SKILL.md`:

```markdown
---
name: release
description: Writes the notes for a release.
---
Run `git log --oneline`, and sum up the commits.
```
";
