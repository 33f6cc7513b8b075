//! A file that would be embedded although git ignores it.

use super::{Fact, Findings, Phrase, code};
use crate::limits::FINDINGS;
use crate::path;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Ignored { skill, paths } = fact else { return };
    // A skill that is ignored whole is generated or installed, and nobody expects a clone to have it.
    if paths.iter().any(|ignored| ignored == path::file_name(&skill.file)) {
        return;
    }
    // Git gives a link to a folder, or a repository inside the skill, as one path.
    let is_listed = |path: &str| paths.binary_search_by(|ignored| ignored.as_str().cmp(path)).is_ok();
    let is_ignored = |file: &&str| path::steps(file).any(is_listed);
    for file in skill.resources.iter().map(|file| file.path.as_str()).filter(is_ignored).take(FINDINGS) {
        let message = format!("git ignores {}, so it would ship from this machine alone", code(file));
        let help = Phrase::or_exclude("move it out of the skill, or track it with `git add --force`");
        findings.add(message, help).about(&path::join(&skill.folder, file));
    }
}

pub(super) const EXPLANATION: &str = r"# ignored-file

A file that git ignores would be embedded.

Such a file is often private, and a build from a clone would lack it. A file
passes if git tracks it or a lock lists it, and so does a skill whose `SKILL.md`
is ignored too. The macro, `check` and `bundle` ask the `git` program, and find
nothing without it or outside a repository. A `Loader` never runs git.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

```sh
git init --quiet
echo '*.local.json' > .gitignore
echo '{}' > skills/weather/cities.local.json
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

```sh
git init --quiet
echo '*.local.json' > .gitignore
echo '{}' > skills/weather/cities.json
```
";
