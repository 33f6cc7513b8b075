//! A Git LFS pointer in place of a file's content.

use super::{Check, Definition, Findings};
use crate::loader::resources::Resource;

pub(crate) const RULE: Definition = Definition { check: Check::Resource(check), explanation: EXPLANATION };

/// The specification of Git LFS keeps a pointer below this size.
const POINTER_BYTES: usize = 1024;

pub(super) const HELP: &str = "install Git LFS and run `git lfs pull`";

fn check(file: &Resource<'_>, findings: &mut Findings<'_>) {
    if is_pointer(file.bytes) {
        findings.add_for_file("this is a Git LFS pointer, not the file's content", HELP);
    }
}

pub(super) fn is_pointer(bytes: &[u8]) -> bool {
    bytes.len() < POINTER_BYTES
        && bytes.starts_with(b"version https://git-lfs.github.com/spec/")
        && bytes.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"oid "))
}

const EXPLANATION: &str = r#"# lfs-pointer

A file is a Git LFS pointer.

A clone without Git LFS has three lines of text in place of each large file, and
those would be embedded. On GitHub Actions, give `actions/checkout` the input
`lfs: true`.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

`skills/weather/assets/map.svg`:

```text
version https://git-lfs.github.com/spec/v1
oid sha256:5f70bf18a086007016e948b04aed3b82103a36bea41755b6cddfaf10ace3c6ef
size 1024
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

`skills/weather/assets/map.svg`:

```text
<svg xmlns="http://www.w3.org/2000/svg"/>
```
"#;
