//! A Git LFS pointer in place of a file's content.

use super::{Fact, Findings, advice};
use crate::loader::scan::is_lfs_pointer;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    if let Fact::Resource(file) = fact
        && is_lfs_pointer(&file.bytes)
    {
        findings.add("this is a Git LFS pointer, not the file's content", advice::PULL_LFS);
    }
}

pub(super) const EXPLANATION: &str = r#"# lfs-pointer

A file is a Git LFS pointer.

A clone without Git LFS has three lines of text in place of each large file, and
those would be embedded. On GitHub Actions, give `actions/checkout` the input
`lfs: true`.

## Bad

`skills/weather/assets/map.svg`:

```text
version https://git-lfs.github.com/spec/v1
oid sha256:5f70bf18a086007016e948b04aed3b82103a36bea41755b6cddfaf10ace3c6ef
size 1024
```

## Good

`skills/weather/assets/map.svg`:

```text
<svg xmlns="http://www.w3.org/2000/svg"/>
```
"#;
