//! A `#!` line that ends in CRLF.

use super::{Fact, Findings};
use crate::path;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Resource(file) = fact else { return };
    if path::has_shebang(&file.bytes)
        && let Some((line, _)) = String::from_utf8_lossy(file.head()).split_once('\n')
        && let Some(line) = line.strip_suffix('\r')
    {
        let message = "the `#!` line ends in CRLF, so Unix will not find the interpreter";
        findings.add(message, "save it with LF line ends").at(line, 0..line.len());
    }
}

pub(super) const EXPLANATION: &str = r"# crlf-script

A script's `#!` line ends in CRLF.

Unix takes the carriage return for part of the interpreter's name, and fails to
find it. Files are embedded byte for byte, so save the script with LF line ends.
`*.sh text eol=lf` in `.gitattributes` keeps Git from changing them.

## Bad

```sh
printf '#!/bin/sh\r\ndate\r\n' > skills/weather/today.sh
```

## Good

```sh
printf '#!/bin/sh\ndate\n' > skills/weather/today.sh
```
";
