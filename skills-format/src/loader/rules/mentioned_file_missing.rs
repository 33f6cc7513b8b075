//! A file that the instructions name without a plain link, and that the skill does not have.

use std::collections::HashSet;
use std::ops::Range;

use super::{Fact, Findings, code};
use crate::loader::parse::links::{Links, Nearest, Reach, target};
use crate::loader::parse::markdown::{Located, Surroundings};
use crate::path;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Links(links) = fact else { return };
    for (link, reach) in links.unreached() {
        if matches!(reach, Reach::Nothing) && target::starts_at_variable(&link.text) && !findings.is_full() {
            report(links, &link.text, &links.body.target_span(link), findings);
        }
    }
    if !links.body.text().split('`').any(|piece| is_missing(links, piece.trim_ascii())) {
        return;
    }
    let mut reported = HashSet::new();
    for Located { text, span } in links.body.code_spans() {
        if findings.is_full() || !is_missing(links, text) {
            continue;
        }
        let mention = Surroundings::of(links.body.source, span);
        if !mention.is_hypothetical()
            && !is_another_skills(links, text, &mention)
            && reported.insert(links.own_path(text))
        {
            report(links, text, span, findings);
        }
    }
}

/// Whether all of `text` is a path in the skill, at which there is no file.
fn is_missing(links: &Links<'_>, text: &str) -> bool {
    let in_skill_dir = target::below_skill_dir(text);
    let file = in_skill_dir.or_else(|| text.strip_prefix("./")).unwrap_or(text);
    let is_the_skills = |(folder, _)| match folder {
        "references" => true,
        path::EVALS_FOLDER => links.resolve(file).is_some_and(|path| links.walker.tree.follow(&path).is_ok()),
        // The user's project may have these too, so they count only if the skill has the folder.
        "scripts" | "assets" | "templates" | "reference" => {
            !links.has_file(file) && links.resolve(folder).is_some_and(|path| links.is_own(&path))
        }
        _ => false,
    };
    (in_skill_dir.is_some() || file.split_once('/').is_some_and(is_the_skills))
        && matches!(links.reach("", file), Reach::Nothing)
        && file.chars().all(|c| c.is_alphanumeric() || matches!(c, '/' | '.' | '-' | '_' | '#'))
        && !["filename.", "foo."].iter().any(|placeholder| path::file_name(file).starts_with(placeholder))
}

/// Whether the line of the path speaks of another skill, or the text around it names a neighbour that has `file`.
fn is_another_skills(links: &Links<'_>, file: &str, mention: &Surroundings<'_>) -> bool {
    mention.skill_names().iter().any(|&name| name != links.skill.name)
        || mention
            .words()
            .any(|name| matches!(links.reach(&format!("../{name}"), file), Reach::OtherSkill(_)))
}

fn report(links: &Links<'_>, written: &str, span: &Range<usize>, findings: &mut Findings<'_>) {
    let help = match links.own_path(written).map_or(Nearest::Nothing(None), |path| links.nearest(&path)) {
        Nearest::Same(real) => format!("write {}", code(real)),
        Nearest::LeftOut => "the file exists but is left out; embed it or remove the mention".to_owned(),
        Nearest::InEvals => {
            "`evals` holds tests, which no model may read; move the file or remove the mention".to_owned()
        }
        Nearest::Similar(similar) => format!("add the file or write {}", code(similar)),
        Nearest::Nothing(Some(other)) => {
            format!("add the file or remove the mention (the nearest is {})", code(other))
        }
        Nearest::Nothing(None) => "add the file or remove the mention".to_owned(),
    };
    findings.add_at(span, format!("the skill has no file {}", code(written)), help);
}

pub(super) const EXPLANATION: &str = r"# mentioned-file-missing

`SKILL.md` names a file of the skill, in backticks or after
`${CLAUDE_SKILL_DIR}`, that is not there.

The model would ask for the file and get nothing. A code span counts if all of
it is a path that starts with:

- `references/`, `{baseDir}/` or `${CLAUDE_SKILL_DIR}/`
- `scripts/`, `assets/`, `templates/` or `reference/`, if the skill has that
  folder, since the user's project may have one too
- `evals/`, if the file exists, since that folder is left out of the skill

Code blocks and placeholders are not checked. Nor is a path that its sentence
gives as an example, as a file to write, or as another skill's.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
First read `references/city.md`.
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
First read `references/cities.md`.
```

`skills/weather/references/cities.md`:

```markdown
Oslo, Lima, Pune
```
";
