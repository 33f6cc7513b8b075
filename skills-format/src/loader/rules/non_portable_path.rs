//! A name that some system cannot hold.

use unicode_normalization::UnicodeNormalization;

use super::{Fact, Findings, code};
use crate::loader::scan::Note;
use crate::path::file_name;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Scan(_, Note::Entries(paths)) = fact else { return };
    let mut folded = Vec::new();
    for path in paths {
        let name = file_name(path);
        if let Some(flaw) = flaw_on_windows(name) {
            let message = format!("the name {} cannot exist on Windows: {flaw}", code(name));
            findings.add(message, "rename it").about(path);
        }
        folded.push((fold(name), path));
    }
    // The sort is stable, so of two names that clash the later is reported.
    folded.sort_by(|(a, _), (b, _)| a.cmp(b));
    for [(name, first), (other, second)] in folded.array_windows() {
        if name == other {
            let names = format!("{} and {}", code(file_name(first)), code(file_name(second)));
            let message = format!("{names} are the same name on macOS or Windows");
            findings.add(message, "rename one of the two").about(second);
        }
    }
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

pub(super) const EXPLANATION: &str = r#"# non-portable-path

A name cannot exist on Windows, or two names differ only in letter case.

The skill could not be checked out or installed there, or one file would replace
the other. Windows refuses `< > : " \ | ? *` and control characters, a dot or a
space at the end, and the names of devices, such as `aux.md` and `con`.

## Bad

```sh
echo Rain > skills/weather/at-12:00.md
```

## Good

`skills/weather/at-1200.md`:

```markdown
Rain
```
"#;
