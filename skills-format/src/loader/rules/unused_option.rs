//! A level for a skill that is not there.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::{Fact, Findings, Levels, code};
use crate::limits::FINDINGS;
use crate::{name, suggest};

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Options(options, inspections) = fact else { return };
    // With no skill at all, either that is the finding or the tree is one that may be empty.
    if options.only.is_some() || inspections.iter().all(|inspection| inspection.folders.is_empty()) {
        return;
    }
    let (mut skills, mut others) = (Vec::new(), Vec::new());
    for inspection in inspections {
        for folder in &inspection.folders {
            skills.push(folder.name.as_str());
            skills.extend(folder.skill.as_ref().map(|skill| skill.fields.name.as_str()));
        }
        others.extend(inspection.findings.iter().filter_map(|finding| finding.folder_name.as_deref()));
        others.extend(inspection.unread_names());
    }
    let known: LazyCell<HashSet<_>, _> =
        LazyCell::new(|| skills.iter().chain(&others).map(|name| name::normalized(name)).collect());

    let levels = Levels::new(options);
    for (rule, skill) in levels.for_one_skill().filter(|&(_, skill)| !known.contains(skill)).take(FINDINGS) {
        let setting = |skill| code(&format!("{rule}@{skill}"));
        let likely = suggest::likely(skill, skills.iter().copied());
        let help =
            likely.map_or_else(|| "remove it".to_owned(), |likely| format!("write {}", setting(likely)));
        findings.add(format!("{} names no skill, so it has no effect", setting(skill)), help);
    }
}

pub(super) const EXPLANATION: &str = r#"# unused-option

The skill in a `rule@skill` does not exist.

After a typo or a rename, a `deny` no longer guards the skill, and an `allow`
waits for the next skill that takes the name.

## Bad

```rust
skills!("skills", warn = ["long-instructions@wether"])
```

## Good

```rust
skills!("skills", warn = ["long-instructions@weather"])
```
"#;
