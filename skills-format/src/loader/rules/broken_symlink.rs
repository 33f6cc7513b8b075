//! A symbolic link that cannot be followed.

use std::io;

use super::{Fact, Findings, code};
use crate::loader::scan::Note;
use crate::path;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Scan(link, note) = fact else { return };
    let flaw = match note {
        Note::DeadLink(error) if error.kind() == io::ErrorKind::NotFound => "points at nothing",
        Note::DeadLink(error) => &format!("cannot be followed: {error}"),
        Note::LoopingLink => "loops back to a folder that holds it",
        _ => return,
    };
    findings
        .add(format!("the symbolic link {} {flaw}", code(path::file_name(link))), "mend or remove the link");
}

pub(super) const EXPLANATION: &str = r"# broken-symlink

A symbolic link points at nothing, or loops.

The skill would lack a file that its author meant it to have. A link's target is
relative to the link's own folder. Where this rule is allowed, the link is left
out.

## Bad

```sh
echo Oslo > skills/cities.txt
ln -s skills/cities.txt skills/weather/cities.txt
```

## Good

```sh
echo Oslo > skills/cities.txt
ln -s ../cities.txt skills/weather/cities.txt
```
";
