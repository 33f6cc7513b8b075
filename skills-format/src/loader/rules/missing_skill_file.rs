//! A folder that has all of a skill but its `SKILL.md`.

use super::{Fact, Findings, code};
use crate::loader::scan::{Child, Content, PlainFolder};
use crate::loader::tree::Kind;
use crate::path::{self, SKILL_FILE};

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Layout { walker, discovery, .. } = fact else { return };
    for PlainFolder { folder, children, content } in &discovery.others {
        if *content == Content::Skills || !walker.filter.includes(&folder.path) {
            continue;
        }
        let near_miss = children.iter().find(|child| is_near_miss(child.name()));
        let clue = near_miss.or_else(|| children.iter().find(|child| is_resource_folder(child)));
        // `SKILLS.md` and `scripts/` are common in any repository; `SKILL.md.txt` is not.
        if let Some(clue) = clue.map(Child::name)
            && (discovery.is_beside_skills(&folder.path) || clue.to_ascii_lowercase().starts_with("skill."))
        {
            let help = match near_miss {
                Some(_) => format!("rename {} to `{SKILL_FILE}`", code(clue)),
                None => format!("add a `{SKILL_FILE}`"),
            };
            let message = format!("this folder has {} but no `{SKILL_FILE}`", code(clue));
            findings.add(message, help).about(&folder.path).for_folder(path::file_name(&folder.path));
        }
    }
}

fn is_near_miss(name: &str) -> bool {
    ["SKILL.md.txt", "SKILL.md.md", "SKILL.txt", "SKILL.markdown", "SKILL.mdx", "SKILLS.md"]
        .iter()
        .any(|near_miss| name.eq_ignore_ascii_case(near_miss))
}

fn is_resource_folder(child: &Child) -> bool {
    child.kind != Kind::File && ["scripts", "references", "assets"].contains(&child.name())
}

pub(super) const EXPLANATION: &str = r#"# missing-skill-file

A folder looks like a skill but has no `SKILL.md`.

Nothing in it is loaded. A folder beside skills looks like one if it has
`scripts/`, `references/`, `assets/` or a `SKILLS.md`, and a folder anywhere if
it has a near miss such as `SKILL.md.txt`. If it is not meant as a skill, leave
it out with `exclude`.

## Bad

`skills/billing/scripts/refund.py`:

```python
print("refunded")
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

`skills/billing/SKILL.md`:

```markdown
---
name: billing
description: Refunds an invoice.
---
```

`skills/billing/scripts/refund.py`:

```python
print("refunded")
```
"#;
