//! Something among the skills that was meant as one, and is not read.

use super::{Fact, Findings, code};
use crate::limits::FRONTMATTER_BYTES;
use crate::loader::parse;
use crate::loader::scan::{Child, Content, Discovery, PlainFolder, Walker};
use crate::loader::tree::Kind;
use crate::path::{self, SKILL_FILE};
use crate::yaml_text::quoted;

const ONLY_SKILL_FILES: &str = "this file has a name and a description, but only a `SKILL.md` is read";

/// A project's own documents, which may have a name and a description too.
const PROJECT_DOCUMENTS: [&str; 5] = ["AGENTS", "CLAUDE", "DESIGN", "GEMINI", "PRODUCT"];

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    if let Fact::Unlisted { skill, source, path: folder } = fact {
        // TOML has the same escapes in double quotes as YAML.
        let help = format!("add the lines `[sources.{source}]` and `path = {}` to it", quoted(folder));
        findings.add("this skill is in no source of `skills.toml`", help).for_folder(path::file_name(skill));
    }
    let Fact::Layout { walker, discovery, linked, .. } = fact else { return };
    for PlainFolder { folder, children, content } in &discovery.others {
        let files = children.iter().filter(|child| child.kind == Kind::File);
        let mut files = files.filter(|file| !linked.contains(&folder.real.join(file.name())));
        let (name, is_beside_skills) =
            (path::file_name(&folder.path), discovery.is_beside_skills(&folder.path));
        match content {
            _ if folder.path.is_empty() || *content == Content::Skills => {
                files.for_each(|file| check_file(walker, discovery, file, findings));
            }
            _ if !walker.filter.may_include(&folder.path) => {}
            // Tools make hidden folders of their own, such as `.cache`.
            Content::Nothing if name.starts_with('.') => {}
            // At the top it may be a whole library, beside the other categories.
            Content::Nothing if is_beside_skills || !folder.path.contains('/') => {
                let help = "if it is a git submodule, run `git submodule update --init`; if not, remove it";
                findings.add("this folder is empty", help).about(&folder.path).for_folder(name);
            }
            _ if is_beside_skills => {
                if let Some(file) = files.find(|file| is_misnamed(walker, name, file)) {
                    let help = format!("rename it to `{SKILL_FILE}`");
                    findings.add(ONLY_SKILL_FILES, help).about(&file.path).for_folder(name);
                }
            }
            _ => {}
        }
    }
}

fn check_file(walker: &Walker<'_>, discovery: &Discovery, file: &Child, findings: &mut Findings<'_>) {
    let (stem, extension) = file.name().rsplit_once('.').unwrap_or((file.name(), ""));
    let folder = path::join(path::parent(&file.path), stem);
    if stem.is_empty() || !(walker.filter.includes(&file.path) || walker.filter.includes(&folder)) {
        return;
    }
    let archive = ("this archive is not read", "unpack it here");
    let (message, help): (_, &str) = match extension.to_ascii_lowercase().as_str() {
        "md" | "markdown" | "mdx"
            if !is_other_kind(stem) && !PROJECT_DOCUMENTS.contains(&stem) && has_header(walker, file) =>
        {
            (ONLY_SKILL_FILES, &format!("move it to {}", code(&path::join(stem, SKILL_FILE))))
        }
        // An archive beside its own folder was made from that.
        "skill" | "zip" if discovery.has_skill(&folder) => return,
        "skill" => archive,
        "zip" if discovery.is_beside_skills(&file.path) => archive,
        _ if is_link_as_text(walker, file) => (
            "this file holds only a path, as when git checks out a symbolic link as text",
            "run `git config core.symlinks true` and check it out again, or copy the folder here",
        ),
        _ => return,
    };
    findings.add(message, help).about(&file.path).for_folder(stem);
}

/// Whether `file`, in a folder that is beside skills and has no `SKILL.md`, was meant as that.
fn is_misnamed(walker: &Walker<'_>, folder_name: &str, file: &Child) -> bool {
    // Under any other name, it is more likely one of a folder of agents or commands.
    let is_main_file = [folder_name, "README", "index", "instructions", "main"]
        .iter()
        .any(|stem| file.name().eq_ignore_ascii_case(&format!("{stem}.md")));
    is_main_file && !is_other_kind(folder_name) && has_header(walker, file)
}

fn has_header(walker: &Walker<'_>, file: &Child) -> bool {
    let start = walker.tree.read(&file.path, 2 * FRONTMATTER_BYTES as u64);
    start.is_ok_and(|start| parse::has_name_and_description(&String::from_utf8_lossy(&start.bytes)))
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

pub(super) const EXPLANATION: &str = r"# unread-skill

Something beside the skills looks like one, but is not a folder with a
`SKILL.md`.

The agent would run without it and say nothing. The rule finds:

- a Markdown file with a `name` and a `description`, be it `billing.md` or
  `billing/billing.md`
- a `.skill` or `.zip` archive, unless a skill's folder has the same name
- an empty folder, which is how git leaves a submodule that was not fetched
- a symbolic link that git checked out as a text file, as it may on Windows
- a skill that no source of a `skills.toml` has, if it is in `skills` or its
  folder is directly beside the manifest and not hidden

A file that a skill links to is not reported, nor is a project's own document,
such as `DESIGN.md`.

## Bad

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
