//! Reads a manifest and its lock, and inspects each source under that source's options.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::verify::verify;
use super::{
    Lock, LockedSource, MANIFEST_FILE, Manifest, Source, Subtree, Unlisted, VENDOR_FOLDER, lock_file, parse,
    read_text, synced, unlisted,
};
use crate::limits::{FINDINGS, LOCK_BYTES, MANIFEST_BYTES, TREE_BYTES};
use crate::loader::inspect::{Cache, inspect_folder, make_filter};
use crate::loader::options::{Filter, Level, Options};
use crate::loader::parse::CheckedSkill;
use crate::loader::rules::{
    Fact, Finding, InspectedFolder, InspectedManifest, InspectedSource, Inspection, Levels, Locked, Rule,
    code,
};
use crate::loader::scan::Note;
use crate::loader::tree::Tree;
use crate::{path, suggest};

/// Inspects the manifest `file`, which is at the top of `tree`.
pub(crate) fn inspect(tree: &dyn Tree, file: &str, options: &Options, cache: &Cache) -> Inspection {
    read(tree, file, options, cache).unwrap_or_else(Inspection::stopped_by)
}

fn read(tree: &dyn Tree, file: &str, options: &Options, cache: &Cache) -> Result<Inspection, Vec<Finding>> {
    let filter = make_filter(options)?;
    let root = tree.follow("").map(|root| root.real).unwrap_or_default();
    let mut context = Context {
        tree,
        file,
        root,
        options,
        cache,
        filter,
        manifest: Manifest::default(),
        lock: Lock::default(),
    };
    match context.read(file, MANIFEST_BYTES)? {
        Some(text) => context.manifest = parse::manifest(file, &text)?,
        None if options.may_be_missing => return Ok(Inspection::default()),
        None => return Err(Fact::Scan(file, &Note::Missing).check()),
    }
    let lock_file = lock_file(file);
    if let Some(text) = context.read(&lock_file, LOCK_BYTES)? {
        context.lock = Lock::read(&lock_file, &text)?;
    }

    let (mut sources, mut bytes) = (Vec::new(), 0);
    for source in &context.manifest.sources {
        let mut inspected = context.inspect(source);
        bytes += inspected.inspection.skills().map(CheckedSkill::size).sum::<u64>();
        inspected.inspection.is_too_large = bytes > TREE_BYTES;
        sources.push(inspected);
        if bytes > TREE_BYTES {
            break;
        }
    }
    // A source whose path is wrong may have been meant for the skills that seem to be unlisted.
    let mut about_sources = sources.iter().flat_map(|source| &source.findings);
    let has_wrong_source = about_sources.any(|finding| finding.rule.default_level() == Level::Forbid);
    let mut findings = if has_wrong_source { Vec::new() } else { context.check_unlisted() };
    if !options.provenance.is_untrusted {
        findings.extend(context.apply_skill_tables(&mut sources));
        synced::apply(tree, &context.lock.skills, options, &cache.hashes, &mut sources);
    }
    let manifest = InspectedManifest { file: file.to_owned(), text: context.manifest.text, sources };
    Ok(Inspection { findings, manifest: Some(manifest), ..Inspection::default() })
}

struct Context<'a> {
    tree: &'a dyn Tree,
    file: &'a str,
    /// The real path of the manifest's folder.
    root: PathBuf,
    /// The caller's. If they are untrusted, so is every source, whatever the manifest says.
    options: &'a Options,
    cache: &'a Cache,
    filter: Filter,
    manifest: Manifest,
    lock: Lock,
}

impl Context<'_> {
    fn read(&self, file: &str, limit: u64) -> Result<Option<String>, Vec<Finding>> {
        if self.is_out_of_bounds(file) {
            return Err(Fact::OutOfBounds(file).check_in(file));
        }
        read_text(self.tree, file, limit)
    }

    /// The findings in a `fact` about the bytes `span` of the manifest.
    fn check(&self, span: &Range<usize>, fact: Fact<'_>) -> Vec<Finding> {
        let mut findings = fact.check_in(self.file);
        for finding in &mut findings {
            finding.at(&self.manifest.text, span.clone());
        }
        findings
    }

    /// Whether `path` leaves the manifest's folder although the manifest is untrusted.
    fn is_out_of_bounds(&self, path: &str) -> bool {
        self.options.provenance.is_untrusted
            && (path::resolve("", path).is_none()
                || self.tree.follow(path).is_ok_and(|target| !target.real.starts_with(&self.root)))
    }

    /// The findings about the user's skills that no source has.
    fn check_unlisted(&self) -> Vec<Finding> {
        // A manifest of another name is one of several, and a caller that chooses skills does not want them all.
        if self.file != MANIFEST_FILE || self.options.only.is_some() || !self.options.include.is_empty() {
            return Vec::new();
        }
        let mut findings = Vec::new();
        for Unlisted { source, skills } in unlisted(self.tree, &self.manifest.sources, self.options) {
            for skill in &skills {
                findings.extend(
                    Fact::Unlisted { skill, source: &source.name, path: &source.folder() }.check_in(skill),
                );
            }
        }
        findings
    }

    /// Gives each `[skills.NAME]` table to its skill, and reports those for which there is not clearly one.
    fn apply_skill_tables(&self, sources: &mut [InspectedSource]) -> Vec<Finding> {
        let Options { only, include, exclude, .. } = self.options;
        let has_every_skill = only.is_none()
            && include.is_empty()
            && exclude.is_empty()
            && sources.iter().all(|source| source.findings.is_empty() && !source.inspection.is_too_large);
        let mut findings = Vec::new();
        for table in &self.manifest.skills {
            let mut holders: Vec<_> = sources.iter_mut().filter(|source| table.is_in(source)).collect();
            let name = code(&table.name);
            let (message, help) = match &mut holders[..] {
                // An untrusted skill could get another skill's grant just by taking its name.
                [.., replaced, last] if last.is_untrusted && table.grants() => {
                    let both = format!("of `{}` or of the untrusted `{}`", replaced.name, last.name);
                    let help = "leave the skill out of one source, with `skills` or `exclude`";
                    (format!("this table could be for the {name} {both}"), help.to_owned())
                }
                [.., last] => {
                    table.apply(last);
                    continue;
                }
                [] if has_every_skill && findings.len() < FINDINGS => {
                    let folders = sources.iter().flat_map(|source| &source.inspection.folders);
                    let likely = suggest::likely(&table.name, folders.map(InspectedFolder::skill_name));
                    let help = likely
                        .map_or("remove its table".to_owned(), |likely| format!("write {}", code(likely)));
                    (format!("no source has a skill named {name}"), help)
                }
                [] => continue,
            };
            findings.extend(self.check(&table.span, Fact::Mistake { message: &message, help: &help }));
        }
        findings
    }

    fn inspect(&self, source: &Source) -> InspectedSource {
        let folder = path::relative(&self.root, Path::new(&source.folder()));
        let locked = source.upstream().and_then(|_| self.lock.sources.get(&source.name));
        let own = self.options_of(source, locked);
        let mut inspected = InspectedSource {
            name: source.name.clone(),
            is_untrusted: own.provenance.is_untrusted,
            is_locked: locked.is_some(),
            overrides: source.overrides,
            levels: own.levels.clone(),
            tools: if self.options.provenance.is_untrusted { Vec::new() } else { source.spans.tools.clone() },
            folder,
            ..InspectedSource::default()
        };
        // A lock of version 1 is older than this rule, and a project that built with one must still build.
        if locked.is_some() && self.lock.version == 1 && !Levels::new(&own).is_set(Rule::MissingSkill) {
            inspected.levels.push((Level::Warn, Rule::MissingSkill.name().to_owned()));
        }
        let (folder, location) = (&inspected.folder, &source.spans.location);
        if self.is_out_of_bounds(folder) {
            inspected.findings = self.check(location, Fact::OutOfBounds(&source.folder()));
            return inspected;
        }
        let is_present = self.tree.follow(folder).is_ok();
        let state = match (source.upstream(), locked) {
            (None, _) => Locked::NotFetched,
            (Some(_), None) => Locked::Absent,
            (Some(_), Some(locked)) => locked.outdated_key(source).map_or(Locked::Current, Locked::Outdated),
        };
        inspected.findings =
            self.check(location, Fact::Source { name: &source.name, folder, is_present, locked: state });
        if !is_present {
            return inspected;
        }

        let mut tree = Subtree::new(self.tree, folder);
        (tree.locked, tree.filter) = (locked, Some(&self.filter));
        let mut inspection = inspect_folder(&tree, &self.with_callers(own, source, folder), self.cache);
        if self.options.only.is_none() && inspected.findings.is_empty() {
            let (text, chosen) = (&self.manifest.text, &source.spans.skills);
            inspected.findings = Fact::Choices { text, chosen, inspection: &inspection }.check_in(self.file);
        }
        let is_taken = source.selection();
        let others = inspection.folders.extract_if(.., |folder| !is_taken(folder));
        inspection.left_out.extend(others.map(|folder| folder.path));
        if let Some(locked) = locked {
            verify(&tree, locked, self.options, &self.cache.hashes, &mut inspection);
        }
        place_fixes(&mut inspection, source.upstream().is_none().then_some(folder));
        InspectedSource { inspection, ..inspected }
    }

    /// The source's own options, less what an untrusted manifest may not grant itself.
    fn options_of(&self, source: &Source, locked: Option<&LockedSource>) -> Options {
        let (mut own, callers) = (source.options(), &self.options.provenance);
        if callers.is_untrusted {
            own.provenance = callers.clone();
            let is_hidden_text =
                |setting: &str| setting.split('@').next().map(str::trim) == Some(Rule::HiddenText.name());
            own.levels.retain(|(level, setting)| *level == Level::Deny || !is_hidden_text(setting));
        }
        own.provenance.overrides |= callers.overrides;
        own.provenance.source = Some(source.name.clone());
        own.provenance.url = source.upstream().map(super::Upstream::public_url);
        own.provenance.commit = locked.and_then(|locked| locked.commit.clone());
        own
    }

    /// The options with which the source's `folder` is read.
    fn with_callers(&self, mut own: Options, source: &Source, folder: &str) -> Options {
        let callers = self.options;
        own.exclude.extend_from_slice(&callers.exclude);
        // Otherwise a `path` that holds the fetched copies would load their skills as its own, trusted ones.
        own.exclude.extend(path::below(folder, VENDOR_FOLDER).map(str::to_owned));
        // A rule that the manifest allows still runs, since the pack must also serve a macro call that denies it.
        // `symlink-escape` is the exception, since its level decides which files are read.
        own.levels
            .retain(|(level, setting)| *level > Level::Allow || setting.contains(Rule::SymlinkEscape.name()));
        own.levels.extend_from_slice(&callers.levels);
        let only = callers.only.as_deref().map(|only| match path::below(folder, only) {
            None if only == folder => "",
            below => below.unwrap_or(only),
        });
        Options {
            lenient: own.lenient || callers.lenient,
            follow_skill_links: callers.follow_skill_links && source.upstream().is_none(),
            scope: callers.scope,
            only: only.map(str::to_owned),
            ..own
        }
    }
}

/// Makes each repair's file a path from the manifest's folder, or drops it if there is no `editable` folder.
fn place_fixes(inspection: &mut Inspection, editable: Option<&str>) {
    let in_folders = inspection.folders.iter_mut().flat_map(|folder| &mut folder.findings);
    for finding in inspection.findings.iter_mut().chain(in_folders) {
        finding.fix = finding.fix.take().zip(editable).map(|(mut fix, folder)| {
            fix.file = path::join(folder, &fix.file);
            fix
        });
    }
}
