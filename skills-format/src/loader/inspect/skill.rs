//! Reads and checks one skill folder from end to end.

use std::path::PathBuf;

use super::{Context, lenient, may_leave_tree};
use crate::limits::TREE_BYTES;
use crate::loader::options::{Level, Scope};
use crate::loader::parse::links::Links;
use crate::loader::parse::markdown::Markdown;
use crate::loader::parse::{self, CheckedResource, CheckedSkill, Document, Header};
use crate::loader::rules::{Fact, Finding, InspectedFolder};
use crate::loader::scan::{self, File, Notes, Resource, SkillFolder};
use crate::path;

/// What is in `folder`, which is only read if `is_read`, and the real path of each file that its skill links to.
pub(super) fn inspect(
    context: &Context<'_>,
    folder: &SkillFolder,
    is_read: bool,
) -> (InspectedFolder, Vec<PathBuf>) {
    let mut reader = Reader { context, folder, name: None, findings: Vec::new(), linked: Vec::new() };
    let skill = if is_read { reader.skill() } else { None };
    let (path, name) = (folder.folder.path.clone(), folder.name.clone());
    (InspectedFolder { path, name, skill, findings: reader.findings }, reader.linked)
}

struct Reader<'a> {
    context: &'a Context<'a>,
    folder: &'a SkillFolder,
    /// The skill's name, once it has been read.
    name: Option<String>,
    findings: Vec<Finding>,
    linked: Vec<PathBuf>,
}

impl Reader<'_> {
    /// As much of the skill as can be read, or `None` if its `SKILL.md` has no frontmatter.
    ///
    /// This goes on after an error wherever it can, so that one build shows all problems.
    fn skill(&mut self) -> Option<CheckedSkill> {
        let (&Context { walker, all, options, .. }, folder) = (self.context, self.folder);
        let (file, mut notes) = (&folder.skill_file.path, Notes::new());
        let source =
            scan::read_skill_file(walker, folder, self.may_leave_tree(), &mut notes, &mut self.linked);
        self.check_notes(&mut notes);
        let document = source.as_deref().and_then(|source| self.document(source));
        self.check(file, Fact::Folder(folder));

        let is_whole = options.scope == Scope::Whole;
        let files = if is_whole {
            scan::list_files(walker, folder, self.may_leave_tree(), &mut notes)
        } else {
            Some(Vec::new())
        };
        self.check_notes(&mut notes);
        let mut files = files?;
        self.linked.extend(files.iter().filter_map(|file| file.link_target.clone()));
        // Tests are not opened, since they do not ship, and may well hold a false secret or a broken script.
        let in_evals = |file: &File| {
            path::below(&folder.folder.path, &file.path)
                .filter(|own| path::is_in_evals(own))
                .map(str::to_owned)
        };
        let evals = files.iter().filter_map(in_evals).collect();
        files.retain(|file| in_evals(file).is_none());
        let resources = self.resources(&files);

        let (source, Document { body, mut fields, governance, mentions, name_span }) =
            source.zip(document)?;
        let markdown = Markdown::new(&source, body.clone());
        self.check(file, Fact::Text(&source));
        self.check(file, Fact::Body(&markdown));
        if is_whole {
            let links = Links::new(walker, folder, all, &files, &markdown);
            self.check(file, Fact::Links(&links));
            let paths = links.unreached().iter().filter_map(|(link, _)| links.tree_path(&link.text));
            self.linked.extend(paths.map(|path| walker.root.real.join(path)));
        }
        fields.provenance.clone_from(&options.provenance);
        let (folder, file) = (folder.folder.path.clone(), file.clone());
        Some(CheckedSkill {
            folder,
            file,
            source,
            body,
            fields,
            governance,
            resources,
            evals,
            name_span,
            mentions,
        })
    }

    /// Parses the `SKILL.md` and checks its frontmatter.
    fn document(&mut self, source: &str) -> Option<Document> {
        let (&Context { walker, options, .. }, skill) = (self.context, self.folder);
        // Another file can call for a repair, and a listing must then have the same fields as the loaded skill.
        let walker = (options.scope == Scope::Whole || options.lenient).then_some(walker);
        let mut read = |source: &str| match parse::read(source) {
            (document, Err(error)) => (document, self.find(Fact::Unparsed(source, &error))),
            (document, Ok(frontmatter)) => {
                let document = document.unwrap_or_default();
                if document.name_span.is_some() {
                    self.name = Some(document.fields.name.clone());
                }
                let findings = self.find(Fact::Header(&Header {
                    source,
                    frontmatter,
                    document: &document,
                    skill,
                    walker,
                }));
                (Some(document), findings)
            }
        };
        let (document, findings) = if options.lenient { lenient::read(source, read) } else { read(source) };
        self.keep(&skill.skill_file.path, findings);
        document
    }

    /// Opens and checks `files`. It stops once they alone make the tree too large.
    fn resources(&mut self, files: &[File]) -> Vec<CheckedResource> {
        let (mut resources, mut bytes) = (Vec::new(), 0);
        for file in files {
            match Resource::read(self.context.walker.tree, &self.folder.folder.path, file) {
                Err(note) => self.check(&file.path, Fact::Scan(&file.path, &note)),
                Ok(resource) => {
                    self.check(&file.path, Fact::Resource(&resource));
                    if let Ok(text) = str::from_utf8(&resource.bytes) {
                        self.check(&file.path, Fact::Text(text));
                    }
                    let Resource { path, size, is_executable, .. } = resource;
                    resources.push(CheckedResource { path: path.to_owned(), size, is_executable });
                    bytes += size;
                }
            }
            if bytes > TREE_BYTES {
                break;
            }
        }
        resources
    }

    fn names(&self) -> [Option<&str>; 2] {
        [self.name.as_deref(), Some(&self.folder.name)]
    }

    fn may_leave_tree(&self) -> bool {
        may_leave_tree(self.context.levels, self.names())
    }

    fn check_notes(&mut self, notes: &mut Notes) {
        for (path, note) in notes.drain(..) {
            self.keep(&path, Fact::Scan(&path, &note).check());
        }
    }

    fn check(&mut self, path: &str, fact: Fact<'_>) {
        self.keep(path, self.find(fact));
    }

    /// The findings in `fact` of the rules that are on for this skill, in the order of their places.
    fn find(&self, fact: Fact<'_>) -> Vec<Finding> {
        let mut findings = fact.check_with(self.context.rules);
        findings.retain(|finding| self.context.levels.of(finding.rule, self.names()) > Level::Allow);
        findings
            .sort_by(|a, b| (&a.place.path, a.line_and_column()).cmp(&(&b.place.path, b.line_and_column())));
        findings
    }

    /// Records `findings` from a check of `path` as this skill's.
    fn keep(&mut self, path: &str, findings: Vec<Finding>) {
        for finding in findings {
            let (name, folder_name) = (self.name.clone(), Some(self.folder.name.clone()));
            self.findings.push(Finding { name, folder_name, ..finding.found_in(path) });
        }
    }
}
