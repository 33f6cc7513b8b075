//! A file that is named as text and is not UTF-8.

use super::{Fact, Findings};
use crate::path;

/// Enough of the line after the bad byte for an excerpt.
const SHOWN_BYTES: usize = 400;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Resource(file) = fact else { return };
    if (path::has_extension(file.name, "md") || path::has_extension(file.name, "txt"))
        && let Some((offset, flaw)) = first_flaw(&file.bytes)
    {
        let shown = String::from_utf8_lossy(&file.bytes[..file.bytes.len().min(offset + SHOWN_BYTES)]);
        let message = format!("this file {flaw}, so the model cannot read it");
        findings.add(message, "in your editor, save as UTF-8").at(&shown, offset..offset);
    }
}

fn first_flaw(bytes: &[u8]) -> Option<(usize, &'static str)> {
    match str::from_utf8(bytes) {
        // UTF-16 with no byte order mark is often valid UTF-8.
        Ok(text) => Some((text.find('\0')?, "has a NUL byte, as UTF-16 does")),
        Err(error) => Some((error.valid_up_to(), "is not UTF-8")),
    }
}

pub(super) const EXPLANATION: &str = r"# invalid-text

A `.md` or `.txt` file is not UTF-8.

It is embedded as it is, but a model that asks for it is told that it is not
text. The usual cause is an editor that saves as Windows-1252 or UTF-16.

## Bad

```sh
printf 'Bogot\341\n' > skills/weather/cities.txt
```

## Good

`skills/weather/cities.txt`:

```text
Bogotá
```
";
