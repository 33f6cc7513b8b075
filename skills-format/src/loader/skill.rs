//! Checks one skill folder from end to end.

use std::ops::Range;
use std::path::PathBuf;

use super::collector::Collector;
use super::diagnostic::Diagnostic;
use super::discover::SkillFolder;
use super::document::{self, Document, Mentions};
use super::finding::Finding;
use super::lenient;
use super::links::Links;
use super::markdown::Markdown;
use super::options::{Options, Scope};
use super::resources::{self, CheckedResource};
use super::rules::{self, Subject, invalid_encoding, skill_file_case, too_large, unreadable};
use super::tree::Tree;
use super::walk::{Item, Walker};
use crate::fields::Fields;
use crate::governance::SkillGovernance;
use crate::limits::SKILL_FILE_BYTES;
use crate::path;

/// A skill as the loader read it. Resources are paths and sizes; each front end fetches the bytes its own way.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CheckedSkill {
    /// The skill's folder, as a path from the root.
    pub folder: String,
    /// Its `SKILL.md`, as a path from the root.
    pub file: String,
    /// That file's text, exactly as saved.
    pub source: String,
    /// The bytes of `source` that are the instructions.
    pub body: Range<usize>,
    /// The text fields.
    pub fields: Fields,
    /// The typed limits.
    pub governance: SkillGovernance,
    /// The other files, sorted by path.
    pub resources: Vec<CheckedResource>,
    /// The bytes of `source` that are the name. A skill without one is never in a report.
    pub name_span: Option<Range<usize>>,
    /// Where `source` names tools and guardrails.
    pub mentions: Mentions,
}

impl CheckedSkill {
    /// The content of one of its resources, from the tree that was checked.
    ///
    /// # Errors
    /// If the file cannot be read, or no longer has the size that was checked.
    pub fn read(&self, tree: &dyn Tree, resource: &CheckedResource) -> Result<Vec<u8>, Diagnostic> {
        let file = path::join(&self.folder, &resource.path);
        let finding = match tree.read(&file, resource.size) {
            Ok(start) if start.size == resource.size => return Ok(start.bytes),
            Ok(_) => unreadable::changed(),
            Err(error) => unreadable::refused(&error),
        };
        let finding = Finding { name: Some(self.fields.name.clone()), ..finding.about(&file) };
        Err(Diagnostic::of_loader(finding, tree.label()))
    }

    /// The bytes in all its files.
    pub(crate) fn size(&self) -> u64 {
        self.source.len() as u64 + self.resources.iter().map(|resource| resource.size).sum::<u64>()
    }
}

/// Reads and checks `skill`, one of `all`, and adds to `linked` the real path of each file that it links to.
///
/// Every check whose input could be read is run, so that one build shows all problems. The result is a best
/// effort, to be used only if no error was reported; it is `None` if the `SKILL.md` has no frontmatter.
pub(crate) fn check(
    walker: &Walker<'_>,
    skill: &SkillFolder,
    all: &[SkillFolder],
    options: &Options,
    collector: &mut Collector<'_>,
    linked: &mut Vec<PathBuf>,
) -> Option<CheckedSkill> {
    let file = &skill.skill_file.path;
    collector.set_folder_name(Some(&skill.name));
    let source = read_source(walker, skill, collector, linked);
    let document =
        source.as_deref().and_then(|source| read_document(source, walker, skill, options, collector));
    collector.extend(file, skill_file_case::check(skill.skill_file.name()));

    let is_whole = options.scope == Scope::Whole;
    let files = if is_whole { resources::list(walker, skill, collector)? } else { Vec::new() };
    let resources = resources::check_all(walker, &skill.folder.path, &files, collector);
    linked.extend(files.iter().filter_map(|file| file.link_target.clone()));

    let (source, Document { body, fields, governance, mentions, name_span }) = source.zip(document)?;
    let markdown = Markdown::new(&source, body.clone());
    collector.extend(file, rules::apply(Subject::Text(&source), collector));
    collector.extend(file, rules::apply(Subject::Body(&markdown), collector));
    if is_whole {
        let links = Links::new(walker, skill, all, &files, &markdown);
        collector.extend(file, rules::apply(Subject::Links(&links), collector));
        let paths = links.unreached().iter().filter_map(|(link, _)| links.tree_path(&link.text));
        linked.extend(paths.map(|path| walker.root.real.join(path)));
    }
    let (folder, file) = (skill.folder.path.clone(), file.clone());
    Some(CheckedSkill { folder, file, source, body, fields, governance, resources, name_span, mentions })
}

fn read_document(
    source: &str,
    walker: &Walker<'_>,
    skill: &SkillFolder,
    options: &Options,
    collector: &mut Collector<'_>,
) -> Option<Document> {
    // Another file can call for a repair, and a listing must then have the same fields as the loaded skill.
    let walker = (options.scope == Scope::Whole || options.lenient).then_some(walker);
    let mut read = |text: &str| document::check(text, skill, walker, collector);
    let (document, findings) = if options.lenient { lenient::read(source, read) } else { read(source) };
    collector.extend(&skill.skill_file.path, findings);
    document
}

fn read_source(
    walker: &Walker<'_>,
    skill: &SkillFolder,
    collector: &mut Collector<'_>,
    linked: &mut Vec<PathBuf>,
) -> Option<String> {
    let source = match walker.enter(&skill.folder, &skill.skill_file, collector)? {
        Item::File(link_target) => {
            linked.extend(link_target);
            read_text(walker, &skill.skill_file.path)
        }
        Item::Folder(_) => Err(unreadable::skill_file_is_folder()),
    };
    source.map_err(|finding| collector.add(&skill.skill_file.path, finding)).ok()
}

fn read_text(walker: &Walker<'_>, file: &str) -> Result<String, Finding> {
    let start = walker.tree.read(file, SKILL_FILE_BYTES).map_err(|error| unreadable::refused(&error))?;
    if start.size > SKILL_FILE_BYTES {
        return Err(too_large::skill_file(start.size));
    }
    String::from_utf8(start.bytes).map_err(|error| invalid_encoding::in_text(&error))
}
