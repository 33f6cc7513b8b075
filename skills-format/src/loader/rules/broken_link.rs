//! A link to a file that the skill does not have.

use super::{Fact, Findings, code};
use crate::limits::FINDINGS;
use crate::loader::parse::links::{Links, Nearest, Reach, target};

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Links(links) = fact else { return };
    let missing = links.unreached().iter().filter(|(_, reach)| matches!(reach, Reach::Nothing));
    // A link through `${CLAUDE_SKILL_DIR}` is left to `mentioned-file-missing`, which is only a warning.
    for (link, _) in missing.filter(|(link, _)| !target::starts_at_variable(&link.text)).take(FINDINGS) {
        let message = format!("the linked file {} is not in this skill", code(&link.text));
        findings.add_at(&links.body.target_span(link), message, help(links, &link.text));
    }
}

fn help(links: &Links<'_>, target: &str) -> String {
    let Some(path) = links.own_path(target) else {
        return "copy the file into this skill's folder and link to it there".to_owned();
    };
    match links.nearest(&path) {
        Nearest::Same(real) => format!("link to {}", code(real)),
        Nearest::LeftOut => "the file exists but is left out; embed it or remove the link".to_owned(),
        Nearest::InEvals => {
            "`evals` holds tests, which no model may read; move the file or remove the link".to_owned()
        }
        Nearest::Similar(similar) => format!("add the file or link to {}", code(similar)),
        Nearest::Nothing(_) => "add the file or remove the link".to_owned(),
    }
}

pub(super) const EXPLANATION: &str = r"# broken-link

A Markdown link or image in `SKILL.md` names a relative file that is not
embedded.

The model would ask for the file and get nothing. Letter case counts, even where
the file system ignores it. `{baseDir}/`, `#part` and `%20` are understood.
Code, URLs, anchors, placeholders and targets with no extension are not checked.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
Pick one of [the cities](references/Cities.md).
```

`skills/weather/references/cities.md`:

```markdown
Oslo, Lima, Pune
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
Pick one of [the cities](references/cities.md).
```

`skills/weather/references/cities.md`:

```markdown
Oslo, Lima, Pune
```
";
