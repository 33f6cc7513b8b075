//! A `SKILL.md` or a name that is not UTF-8.

use std::string::FromUtf8Error;

use super::{Check, Definition};
use crate::loader::finding::{Finding, code};
use crate::loader::rule::Rule;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

pub(crate) fn in_text(error: &FromUtf8Error) -> Finding {
    let offset = error.utf8_error().valid_up_to();
    Finding::new(Rule::InvalidEncoding, "this file is not UTF-8", "in your editor, save as UTF-8")
        .at(&String::from_utf8_lossy(error.as_bytes()), offset..offset)
}

pub(crate) fn in_name(name: &str) -> Finding {
    let help = "rename it, and save as UTF-8 whatever refers to it";
    Finding::new(Rule::InvalidEncoding, format!("the name {} is not UTF-8", code(name)), help)
}

const EXPLANATION: &str = r"# invalid-encoding

A `SKILL.md` or a file's name is not UTF-8.

Instructions and paths reach the model as text, and a guess at their encoding
could garble them. Save the file as UTF-8; a byte order mark does no harm. Other
files of a skill may hold any bytes.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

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
