//! A `SKILL.md` or a name that is not UTF-8.

use super::{Fact, Findings, code};
use crate::loader::scan::Note;
use crate::path;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    match fact {
        Fact::Scan(_, Note::SkillFileNotUtf8(error)) => {
            let offset = error.utf8_error().valid_up_to();
            let finding = findings.add("this file is not UTF-8", "in your editor, save as UTF-8");
            finding.at(&String::from_utf8_lossy(error.as_bytes()), offset..offset);
        }
        Fact::Scan(entry, Note::NameNotUtf8) => {
            let help = "rename it, and save as UTF-8 whatever refers to it";
            findings.add(format!("the name {} is not UTF-8", code(path::file_name(entry))), help);
        }
        _ => {}
    }
}

pub(super) const EXPLANATION: &str = r"# invalid-encoding

A `SKILL.md` or a file's name is not UTF-8.

Instructions and paths reach the model as text, and a guess at their encoding
could garble them. Save the file as UTF-8; a byte order mark does no harm. Other
files of a skill may hold any bytes.

## Bad

A degree sign in Latin-1:

```sh
printf 'Answer in \260C.\n' >> skills/weather/SKILL.md
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
Answer in °C.
```
";
