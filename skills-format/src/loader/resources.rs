//! Lists and checks the files of a skill other than its `SKILL.md`.

use std::path::PathBuf;

use super::collector::Collector;
use super::discover::SkillFolder;
use super::document;
use super::finding::{Finding, Phrase, code};
use super::rule::Rule;
use super::walk::{Child, Folder, Item, Walker, unreadable};
use crate::limits::{FILE_BYTES, SKILL_FILE_BYTES, SKILL_FILES};
use crate::path::{self, SKILL_FILE};

/// Enough for a `#!` line. The rest is left for whoever embeds or loads the file.
const HEAD_BYTES: u64 = 256;

/// A file of a skill.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CheckedResource {
    /// The path from the skill's folder.
    pub path: String,
    /// The size in bytes.
    pub size: u64,
    /// Whether it has the mode bit or starts with `#!`.
    pub is_executable: bool,
}

/// A file that the walk found, not yet opened.
#[derive(Debug)]
pub(crate) struct File {
    /// The path from the root.
    pub(crate) path: String,
    link_target: Option<PathBuf>,
}

/// The skill's files, sorted by path, or `None` if there are too many to go on.
pub(crate) fn list(
    walker: &Walker<'_>,
    skill: &SkillFolder,
    collector: &mut Collector<'_>,
) -> Option<Vec<File>> {
    let mut listing = Listing { walker, collector, files: Vec::new(), linked_folders: 0 };
    if let Err(what) = listing.add(&skill.folder, &skill.children) {
        let message = format!("this skill has more than the limit of {SKILL_FILES} {what}");
        let help = Phrase::from("leave out with ").option("exclude").text(" what the skill does not need");
        collector.add(&skill.folder.path, Finding::new(Rule::TooLarge, message, help));
        return None;
    }
    listing.files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    Some(listing.files)
}

struct Listing<'a, 'r> {
    walker: &'a Walker<'a>,
    collector: &'a mut Collector<'r>,
    files: Vec<File>,
    /// Links can multiply folders without adding a single file, so those are limited too.
    linked_folders: usize,
}

impl Listing<'_, '_> {
    /// Fails with the name of what there is too much of.
    fn add(&mut self, folder: &Folder, children: &[Child]) -> Result<(), &'static str> {
        for child in children {
            match self.walker.enter(folder, child, self.collector) {
                // `SKILL.md` is one of the skill's files.
                Some(Item::File(_)) if self.files.len() + 1 == SKILL_FILES => return Err("files"),
                Some(Item::File(link_target)) => {
                    self.files.push(File { path: child.path.clone(), link_target });
                }
                Some(Item::Folder(inner)) => {
                    self.linked_folders += usize::from(inner.is_behind_link());
                    if self.linked_folders > SKILL_FILES {
                        return Err("folders behind symbolic links");
                    }
                    match self.walker.children(&inner.path) {
                        Ok(children) => self.add(&inner, &children)?,
                        Err(error) => self.collector.add(&inner.path, unreadable(&error)),
                    }
                }
                None => {}
            }
        }
        Ok(())
    }
}

/// Opens a file of the skill in `folder` and applies the rules on resources.
pub(crate) fn check(
    walker: &Walker<'_>,
    folder: &str,
    file: &File,
    collector: &mut Collector<'_>,
) -> Option<CheckedResource> {
    let mut report = |finding| collector.add(&file.path, finding);
    let head = walker.tree.read(&file.path, HEAD_BYTES).map_err(|error| report(unreadable(&error))).ok()?;
    let name = path::file_name(&file.path);

    if head.size > FILE_BYTES {
        let message =
            format!("this file has {} bytes, over the limit of {} MiB", head.size, FILE_BYTES >> 20);
        report(Finding::new(Rule::TooLarge, message, Phrase::or_exclude("shrink it")));
        return None;
    }
    let target_name = file.link_target.as_ref().and_then(|real| real.file_name()?.to_str());
    if is_secret_name(name) || target_name.is_some_and(is_secret_name) || is_private_key(&head.bytes) {
        let message = format!("{} looks like a secret, and the model could read it", code(name));
        report(Finding::new(Rule::SecretFile, message, Phrase::or_exclude("move it out of the skill")));
    }
    let is_script = path::has_shebang(&head.bytes);
    if is_script && let Some(finding) = crlf_shebang(&head.bytes) {
        report(finding);
    }
    if name == "Cargo.toml" {
        let message = "`cargo package` drops a folder that holds a `Cargo.toml`";
        report(Finding::new(Rule::NotPackaged, message, "rename it, say to `Cargo.toml.example`"));
    }
    if name == SKILL_FILE && is_skill(walker, &file.path) {
        let message = "this is a whole skill, but inside another it is only a resource";
        report(Finding::new(Rule::NestedSkill, message, "move its folder beside the outer skill"));
    }

    let path = path::below(folder, &file.path)?.to_owned();
    Some(CheckedResource { path, size: head.size, is_executable: head.has_mode_bit || is_script })
}

fn is_secret_name(name: &str) -> bool {
    const SECRETS: [&str; 9] = [
        ".env",
        ".netrc",
        ".pgpass",
        ".pypirc",
        ".git-credentials",
        "id_rsa",
        "id_dsa",
        "id_ecdsa",
        "id_ed25519",
    ];
    const SAMPLES: [&str; 7] = ["example", "sample", "template", "tmpl", "tpl", "dist", "schema"];
    let name = name.to_ascii_lowercase();
    match name.strip_prefix(".env.") {
        Some(kind) => !kind.split('.').any(|word| SAMPLES.contains(&word)),
        None => SECRETS.contains(&name.as_str()),
    }
}

fn is_private_key(head: &[u8]) -> bool {
    head.starts_with(b"-----BEGIN ")
        && String::from_utf8_lossy(head).lines().next().is_some_and(|line| line.contains("PRIVATE KEY"))
}

fn crlf_shebang(head: &[u8]) -> Option<Finding> {
    let head = String::from_utf8_lossy(head);
    let line = head.split_once('\n')?.0.strip_suffix('\r')?;
    let message = "the `#!` line ends in CRLF, so Unix will not find the interpreter";
    Some(Finding::new(Rule::CrlfScript, message, "save it with LF line ends").at(line, 0..line.len()))
}

fn is_skill(walker: &Walker<'_>, file: &str) -> bool {
    let start = walker.tree.read(file, SKILL_FILE_BYTES);
    start.is_ok_and(|start| document::is_complete(&String::from_utf8_lossy(&start.bytes)))
}
