//! A symbolic link that leaves the tree.

use super::{Fact, Findings, Phrase, code};
use crate::loader::scan::Note;
use crate::path;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Scan(link, &Note::LinkOut { is_skill }) = fact else { return };
    let message = format!("the symbolic link {} leads out of ", code(path::file_name(link)));
    let help = if is_skill {
        Phrase::from("if you trust this folder, follow links to skills with ").option("follow_skill_links")
    } else {
        Phrase::from("copy what it points at into the tree")
    };
    findings.add(Phrase::from(message).path(""), help);
}

pub(super) const EXPLANATION: &str = r"# symlink-escape

A symbolic link leads out of the tree.

It could put any file of the build machine into the binary, and its target is
missing from a packaged crate. Links that stay inside the tree are followed.
Where this rule is allowed, so are those that leave it.

A link in place of a skill's whole folder, as `npx skills` makes, is followed by
the macro and the command line, and by a `Loader` with `follow_skill_links`.
Links in that skill may lead to its own folder too.

## Bad

```sh
echo Oslo > cities.txt
ln -s ../../cities.txt skills/weather/cities.txt
```

## Good

```sh
echo Oslo > skills/cities.txt
ln -s ../cities.txt skills/weather/cities.txt
```
";
