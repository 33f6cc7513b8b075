//! A link in a Markdown resource that leads nowhere.

use super::{Fact, Findings, code};
use crate::limits::SKILL_FILE_BYTES;
use crate::loader::parse::links::{Links, Reach};
use crate::loader::parse::markdown::{self, Markdown};
use crate::path;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Links(links) = fact else { return };
    for file in links.files.iter().filter(|file| path::has_extension(&file.path, "md")) {
        // A file that cannot be read, or is not text, has a finding of its own.
        if let Ok(start) = links.walker.tree.read(&file.path, SKILL_FILE_BYTES) {
            check_file(links, &file.path, &String::from_utf8_lossy(&start.bytes), findings);
        }
    }
}

fn check_file(links: &Links<'_>, file: &str, text: &str, findings: &mut Findings<'_>) {
    let folder = path::parent(path::below(&links.skill.folder.path, file).unwrap_or(file));
    let resolves =
        |target: &str| [folder, ""].iter().any(|from| !matches!(links.reach(from, target), Reach::Nothing));
    if markdown::all_lookalikes(text, resolves) {
        return;
    }
    let markdown = Markdown::new(text, 0..text.len());
    for link in markdown.links() {
        if !findings.is_full() && !resolves(&link.text) {
            let message = format!("the linked file {} is not in this skill", code(&link.text));
            let finding = findings.add(message, "add the file or mend the link");
            finding.about(file).at(text, markdown.target_span(link));
        }
    }
}

pub(super) const EXPLANATION: &str = r#"# broken-resource-link

A link in a Markdown file other than `SKILL.md` leads to no file.

A link passes if it resolves from its own file or from the skill's folder, since
authors write both. The rule is off because references are often copied from a
site, with links to its other pages. It reads the first 1 MiB of each file.

## Bad

`skills/weather/references/cities.md`:

```markdown
Oslo has [its own page](oslo.md).
```

```rust
skills!("skills", warn = ["broken-resource-link"])
```

## Good

`skills/weather/references/cities.md`:

```markdown
Oslo has [its own page](oslo.md).
```

`skills/weather/references/oslo.md`:

```markdown
Rain.
```

```rust
skills!("skills", warn = ["broken-resource-link"])
```
"#;
