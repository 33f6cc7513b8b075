//! Checks that the files which a skill's instructions link to are embedded with it.

mod index;
mod markdown;
mod target;

use std::ops::Range;

use self::index::Index;
use super::collector::Collector;
use super::discover::SkillFolder;
use super::finding::{Finding, code};
use super::resources::File;
use super::rule::Rule;
use super::walk::Walker;
use crate::limits::FINDINGS;
use crate::{path, suggest};

/// What the links of `skill` can point at.
pub(crate) struct Links<'a> {
    pub(crate) walker: &'a Walker<'a>,
    pub(crate) skill: &'a SkillFolder,
    pub(crate) all: &'a [SkillFolder],
    pub(crate) files: &'a [File],
}

enum Reach<'a> {
    Fine,
    OtherSkill(&'a SkillFolder),
    Nothing,
}

impl Links<'_> {
    /// Checks the links in the bytes `body` of `source`.
    pub(crate) fn check(&self, source: &str, body: Range<usize>, collector: &mut Collector<'_>) {
        let text = &source[body.clone()];
        let index = Index::new(self);
        // Parsing Markdown is most of an unoptimised run, and is needed only to tell links from lookalikes.
        if markdown::all_lookalikes(text, |target| matches!(self.reach(target, &index), Reach::Fine)) {
            return;
        }
        let (mut broken, mut outside) = (0, 0);
        for (target, link) in markdown::links(text) {
            let finding = match self.reach(&target, &index) {
                Reach::OtherSkill(other) if outside < FINDINGS => {
                    outside += 1;
                    let message = format!("{} belongs to the skill {}", code(&target), code(&other.name));
                    Finding::new(Rule::LinkOutsideSkill, message, "tell the model to load that skill by name")
                }
                Reach::Nothing if broken < FINDINGS && collector.wants(Rule::BrokenLink) => {
                    broken += 1;
                    self.broken(&target)
                }
                _ => continue,
            };
            let span = markdown::find_target(text, &link, &target).unwrap_or(link);
            let span = body.start + span.start..body.start + span.end;
            collector.add(&self.skill.skill_file.path, finding.at(source, span));
        }
    }

    fn reach<'i>(&self, target: &str, index: &Index<'i>) -> Reach<'i> {
        let Some(file) = target::relative_file(target) else { return Reach::Fine };
        // A file may really be called `100%25.md` or `c#.md`.
        let paths = [file.as_ref(), target].map(|written| self.resolve(written));
        if paths.iter().flatten().any(|path| index.is_own(path)) {
            return Reach::Fine;
        }
        paths.iter().flatten().find_map(|path| index.owner(path)).map_or(Reach::Nothing, Reach::OtherSkill)
    }

    /// The path from the root that `written` leads to.
    fn resolve(&self, written: &str) -> Option<String> {
        if self.skill.folder.path.is_empty() {
            // The root is the skill, and `../its-name/` leads back into it.
            let path = path::resolve(&self.skill.name, written)?;
            return path::below(&self.skill.name, &path).map(str::to_owned);
        }
        path::resolve(&self.skill.folder.path, written)
    }

    fn broken(&self, target: &str) -> Finding {
        let folder = &self.skill.folder.path;
        let path = target::relative_file(target).and_then(|file| self.resolve(&file));
        let own = path.as_deref().and_then(|path| path::below(folder, path));
        let help = match own {
            Some(own) => self.help_for_missing(own),
            None => "copy the file into this skill's folder and link to it there".to_owned(),
        };
        Finding::new(Rule::BrokenLink, format!("the linked file {} is not in this skill", code(target)), help)
    }

    /// Why the skill has no file `own`, trying the surest explanation first.
    fn help_for_missing(&self, own: &str) -> String {
        /// Comparing paths for typos is slow, and in a skill with more files a match means little.
        const COMPARED_PATHS: usize = 200;

        let folder = &self.skill.folder.path;
        let paths = || self.files.iter().filter_map(|file| path::below(folder, &file.path));
        let has_its_name = |path: &&str| path::file_name(path).eq_ignore_ascii_case(path::file_name(own));
        if let Some(real) = paths().find(|path| path.eq_ignore_ascii_case(own)) {
            format!("link to {}", code(real))
        } else if self.walker.tree.follow(&path::join(folder, own)).is_ok() {
            "the file exists but is left out; embed it or remove the link".to_owned()
        } else if let Some(moved) = paths().find(has_its_name) {
            format!("link to {}", code(moved))
        } else if let Some(similar) = suggest::likely(own, paths().take(COMPARED_PATHS)) {
            format!("add the file or link to {}", code(similar))
        } else {
            "add the file or remove the link".to_owned()
        }
    }
}
