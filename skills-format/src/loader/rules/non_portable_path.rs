//! A name that some system cannot hold.

use unicode_normalization::UnicodeNormalization;

use super::{Check, Definition};
use crate::loader::finding::{Finding, code};
use crate::loader::rule::Rule;
use crate::loader::walk::Child;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

/// Checks the names in one folder. Of two that clash, the later is reported.
pub(crate) fn check<'a>(children: impl Iterator<Item = &'a Child>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut report = |child: &Child, message: String, help: &str| {
        findings.push(Finding::new(Rule::NonPortablePath, message, help).about(&child.path));
    };
    let mut folded = Vec::new();
    for child in children {
        if let Some(flaw) = flaw_on_windows(child.name()) {
            report(
                child,
                format!("the name {} cannot exist on Windows: {flaw}", code(child.name())),
                "rename it",
            );
        }
        folded.push((fold(child.name()), child));
    }
    folded.sort_by(|(a, _), (b, _)| a.cmp(b));
    for [(name, first), (other, second)] in folded.array_windows() {
        if name == other {
            let names = format!("{} and {}", code(first.name()), code(second.name()));
            report(second, format!("{names} are the same name on macOS or Windows"), "rename one of the two");
        }
    }
    findings
}

fn flaw_on_windows(name: &str) -> Option<String> {
    let is_refused =
        |byte: &u8| matches!(byte, ..b' ' | b'<' | b'>' | b':' | b'"' | b'\\' | b'|' | b'?' | b'*');
    let stem = name.split_once('.').map_or(name, |(stem, _)| stem).trim_ascii_end();
    if let Some(byte) = name.bytes().find(is_refused) {
        Some(format!("it holds `{}`", char::from(byte)))
    } else if name.ends_with(['.', ' ']) {
        Some("it ends in a dot or a space".to_owned())
    } else {
        is_device(stem).then(|| format!("`{stem}` is a device there"))
    }
}

fn is_device(stem: &str) -> bool {
    matches!(
        stem.to_ascii_uppercase().as_bytes(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']
    )
}

/// The form in which a file system that ignores case compares names. That of macOS also composes accents.
fn fold(name: &str) -> String {
    if name.is_ascii() { name.to_lowercase() } else { name.to_lowercase().nfc().collect() }
}

const EXPLANATION: &str = r#"# non-portable-path

A name cannot exist on Windows, or two names differ only in letter case.

The skill could not be checked out or installed there, or one file would replace
the other. Windows refuses `< > : " \ | ? *` and control characters, a dot or a
space at the end, and the names of devices, such as `aux.md` and `con`.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

```sh
echo Rain > skills/weather/at-12:00.md
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

`skills/weather/at-1200.md`:

```markdown
Rain
```
"#;
