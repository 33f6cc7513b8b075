//! Something among the skills that was meant as one, and is not read.

use std::collections::HashSet;
use std::path::PathBuf;

use super::{Check, Definition};
use crate::limits::FRONTMATTER_BYTES;
use crate::loader::discover::{Content, Discovery, PlainFolder};
use crate::loader::document;
use crate::loader::finding::{Finding, code};
use crate::loader::rule::Rule;
use crate::loader::tree::Kind;
use crate::loader::walk::{Child, Walker};
use crate::path::{self, SKILL_FILE};

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

const ONLY_SKILL_FILES: &str = "this file has a name and a description, but only a `SKILL.md` is read";

/// `linked` has the real path of each file that a skill links to.
pub(crate) fn check(walker: &Walker<'_>, discovery: &Discovery, linked: &HashSet<PathBuf>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for other in &discovery.others {
        let PlainFolder { folder, children, content } = other;
        let files = children.iter().filter(|child| child.kind == Kind::File);
        let mut files = files.filter(|file| !linked.contains(&folder.real.join(file.name())));
        let is_beside_skills = discovery.is_beside_skills(&folder.path);
        match content {
            _ if folder.path.is_empty() || *content == Content::Skills => {
                findings.extend(files.filter_map(|file| check_file(walker, discovery, file)));
            }
            _ if !walker.filter.may_include(&folder.path) => {}
            // At the top it may be a whole library, beside the other categories.
            Content::Nothing if is_beside_skills || !folder.path.contains('/') => {
                findings.extend(check_empty_folder(&folder.path));
            }
            _ if is_beside_skills => findings.extend(files.find_map(|file| check_misnamed(walker, file))),
            _ => {}
        }
    }
    findings
}

fn check_file(walker: &Walker<'_>, discovery: &Discovery, file: &Child) -> Option<Finding> {
    let (stem, extension) = file.name().rsplit_once('.').unwrap_or((file.name(), ""));
    let folder = path::join(path::parent(&file.path), stem);
    if stem.is_empty() || !(walker.filter.includes(&file.path) || walker.filter.includes(&folder)) {
        return None;
    }
    let is_beside_skills = discovery.is_beside_skills(&file.path);
    let (message, help) = match extension.to_ascii_lowercase().as_str() {
        "md" | "markdown" | "mdx" if !is_other_kind(stem) && has_header(walker, file) => {
            (ONLY_SKILL_FILES.to_owned(), format!("move it to {}", code(&path::join(stem, SKILL_FILE))))
        }
        // An archive beside its own folder was made from that.
        "skill" | "zip" if discovery.has_skill(&folder) => return None,
        "skill" => archive(),
        "zip" if is_beside_skills => archive(),
        _ if is_link_as_text(walker, file) => (
            "this file holds only a path, as when git checks out a symbolic link as text".to_owned(),
            "run `git config core.symlinks true` and check it out again, or copy the folder here".to_owned(),
        ),
        _ => return None,
    };
    Some(Finding::new(Rule::UnreadSkill, message, help).about(&file.path).for_folder(stem))
}

/// Checks a file in a folder that is beside skills and has no `SKILL.md`.
fn check_misnamed(walker: &Walker<'_>, file: &Child) -> Option<Finding> {
    let folder_name = path::file_name(path::parent(&file.path));
    // Under any other name, it is more likely one of a folder of agents or commands.
    let is_main_file = [folder_name, "README", "index", "instructions", "main"]
        .iter()
        .any(|stem| file.name().eq_ignore_ascii_case(&format!("{stem}.md")));
    (is_main_file && !is_other_kind(folder_name) && has_header(walker, file)).then(|| {
        let help = format!("rename it to `{SKILL_FILE}`");
        Finding::new(Rule::UnreadSkill, ONLY_SKILL_FILES, help).about(&file.path).for_folder(folder_name)
    })
}

fn has_header(walker: &Walker<'_>, file: &Child) -> bool {
    let start = walker.tree.read(&file.path, 2 * FRONTMATTER_BYTES as u64);
    start.is_ok_and(|start| document::has_name_and_description(&String::from_utf8_lossy(&start.bytes)))
}

fn archive() -> (String, String) {
    ("this archive is not read".to_owned(), "unpack it here".to_owned())
}

/// Templates, and the agents, prompts and rules of editors, have the same two fields.
fn is_other_kind(stem: &str) -> bool {
    let stem = stem.to_ascii_lowercase();
    stem.contains("template")
        || [".agent", ".chatmode", ".instructions", ".prompt"].iter().any(|end| stem.ends_with(end))
}

/// Whether all of `file` is the relative path of a folder.
fn is_link_as_text(walker: &Walker<'_>, file: &Child) -> bool {
    const LONGEST_PATH: u64 = 1024;
    let Ok(start) = walker.tree.read(&file.path, LONGEST_PATH) else { return false };
    let target = str::from_utf8(&start.bytes).unwrap_or_default().trim_end().trim_end_matches('/');
    let is_folder = || {
        let target = path::resolve(path::parent(&file.path), target);
        target.is_some_and(|path| walker.tree.follow(&path).is_ok_and(|found| found.kind == Kind::Folder))
    };
    let is_path = start.size < LONGEST_PATH && target.contains('/') && !target.contains(char::is_control);
    let is_relative = target.starts_with("../") || target.starts_with("./");
    is_path && (is_folder() || (is_relative && !path::file_name(target).contains('.')))
}

fn check_empty_folder(folder: &str) -> Option<Finding> {
    let name = path::file_name(folder);
    // Tools make hidden folders of their own, such as `.cache`.
    (!name.starts_with('.')).then(|| {
        let help = "if it is a git submodule, run `git submodule update --init`; if not, remove it";
        Finding::new(Rule::UnreadSkill, "this folder is empty", help).about(folder).for_folder(name)
    })
}

const EXPLANATION: &str = r"# unread-skill

Something beside the skills looks like one, but is not a folder with a
`SKILL.md`.

The agent would run without it and say nothing. The rule finds:

- a Markdown file with a `name` and a `description`, be it `billing.md` or
  `billing/billing.md`
- a `.skill` or `.zip` archive, unless a skill's folder has the same name
- an empty folder, which is how git leaves a submodule that was not fetched
- a symbolic link that git checked out as a text file, as it may on Windows

A file that a skill links to is not reported.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

`skills/billing.md`:

```markdown
---
name: billing
description: Refunds an invoice.
---
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

`skills/billing/SKILL.md`:

```markdown
---
name: billing
description: Refunds an invoice.
---
```
";
