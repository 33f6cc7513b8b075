//! A skill that is hidden from the model only in another agent's settings.

use super::{Fact, Findings};
use crate::limits::FRONTMATTER_BYTES;
use crate::loader::parse::{self, repairs};
use crate::loader::scan::{SkillFolder, Walker};
use crate::loader::tree::Kind;
use crate::path::SKILL_FILE;

const HIDING_KEY: &str = "disable-model-invocation";

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Header(header) = fact else { return };
    if !header.document.fields.hidden
        && let Some(walker) = header.walker
        && let Some((file, text)) = read_settings(walker, header.skill)
        && let Some(settings) = parse::yaml_file(&text)
        && let Some(setting) =
            settings.get("policy").and_then(|policy| policy.get("allow_implicit_invocation"))
        && setting.flag() == Some(false)
    {
        let message = format!("this hides the skill from Codex's model, but `{SKILL_FILE}` does not hide it");
        let finding = findings.add(message, format!("write `{HIDING_KEY}: true` in `{SKILL_FILE}`"));
        finding.about(&file).at(&text, setting.span.clone()).fix = repairs::missing_flag(header, HIDING_KEY);
    }
}

/// The path and text of `agents/openai.yaml`. No link is taken, since none has been checked yet.
fn read_settings(walker: &Walker<'_>, skill: &SkillFolder) -> Option<(String, String)> {
    let agents =
        skill.children.iter().find(|child| child.kind == Kind::Folder && child.name() == "agents")?;
    let mut files = walker.children(&agents.path).ok()?.into_iter();
    let file = files.find(|child| child.kind == Kind::File && child.name() == "openai.yaml")?;
    let text = String::from_utf8(walker.tree.read(&file.path, FRONTMATTER_BYTES as u64).ok()?.bytes).ok()?;
    Some((file.path, text))
}

pub(super) const EXPLANATION: &str = r"# invocation-mismatch

`agents/openai.yaml` forbids implicit invocation, and the frontmatter does not
hide the skill.

Codex reads that file, and lets only the user start such a skill. Here it is
just a resource, so the model could start the skill by itself. `--fix` adds
`disable-model-invocation: true`, unless the frontmatter already has that key.

## Bad

`skills/weather/agents/openai.yaml`:

```yaml
policy:
  allow_implicit_invocation: false
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
disable-model-invocation: true
---
```

`skills/weather/agents/openai.yaml`:

```yaml
policy:
  allow_implicit_invocation: false
```
";
