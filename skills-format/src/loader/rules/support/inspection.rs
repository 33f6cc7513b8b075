//! Everything that was read and found in a tree. It is plain data, so a build script can store it for the macro.

use super::Finding;
use crate::loader::options::Level;
use crate::loader::parse::{CheckedSkill, Mention};
use crate::{name, path};

/// What is in a tree, as plain data that [`Inspection::judge`] makes a report of.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Inspection {
    /// The findings about the globs, the root and what lies between skills.
    pub(crate) findings: Vec<Finding>,
    /// The skills' folders, in the order of their paths.
    pub folders: Vec<InspectedFolder>,
    /// The paths of the skills that were found and not read, because of `only` or `Tree::skips`.
    pub(crate) skipped: Vec<String>,
    /// The paths that a glob left out, and those of identical copies. `rule@skill` may still name them.
    pub left_out: Vec<String>,
    /// Whether the skills hold more than the limit, so that none of them counts.
    pub(crate) is_too_large: bool,
    /// Set if the tree is a manifest that could be read. Of the above, there are then only findings.
    pub(crate) manifest: Option<InspectedManifest>,
}

impl Inspection {
    pub(crate) fn stopped_by(findings: Vec<Finding>) -> Self {
        Self { findings, ..Self::default() }
    }

    /// The folder names of the skills that were found and not read.
    pub(crate) fn unread_names(&self) -> impl Iterator<Item = &str> {
        self.skipped.iter().chain(&self.left_out).map(|path| path::file_name(path))
    }

    /// The names of its skills, be they sound or not, in the form in which names are compared.
    pub(crate) fn names(&self) -> impl Iterator<Item = String> {
        let names = self.folders.iter().map(InspectedFolder::skill_name);
        names.map(|name| name::normalized(name).into_owned())
    }

    pub(crate) fn skills(&self) -> impl Iterator<Item = &CheckedSkill> {
        self.folders.iter().filter_map(|folder| folder.skill.as_ref())
    }

    /// Gives each finding, which must be about a `SKILL.md`, to the folder that has that file.
    pub(crate) fn distribute(&mut self, findings: Vec<Finding>) {
        for finding in findings {
            let parent = path::parent(finding.place.path.as_deref().unwrap_or_default());
            if let Ok(index) = self.folders.binary_search_by(|folder| folder.path.as_str().cmp(parent)) {
                self.folders[index].add(finding);
            }
        }
    }
}

/// One skill's folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InspectedFolder {
    /// The folder's path from the root.
    pub path: String,
    /// The folder's own name.
    pub name: String,
    /// As much of the skill as could be read. It is fit for use only if no finding is an error.
    pub skill: Option<CheckedSkill>,
    /// What is wrong with it.
    pub(crate) findings: Vec<Finding>,
}

impl InspectedFolder {
    /// The skill, if its name could be read.
    pub(crate) fn named_skill(&self) -> Option<&CheckedSkill> {
        self.skill.as_ref().filter(|skill| skill.name_span.is_some())
    }

    /// The skill's name, or the folder's if that cannot be read.
    pub(crate) fn skill_name(&self) -> &str {
        self.named_skill().map_or(&self.name, |skill| &skill.fields.name)
    }

    /// The names by which a source's `skills` can choose it: the folder's and the skill's.
    pub(crate) fn names(&self) -> [&str; 2] {
        [&self.name, self.skill_name()]
    }

    /// `finding` with the names by which `rule@skill` can mean this skill.
    pub(crate) fn own(&self, finding: Finding) -> Finding {
        let name = self.named_skill().map(|skill| skill.fields.name.clone());
        Finding { name, folder_name: Some(self.name.clone()), ..finding }
    }

    pub(crate) fn add(&mut self, finding: Finding) {
        self.findings.push(self.own(finding));
    }
}

/// What is in the sources of a manifest.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct InspectedManifest {
    /// The manifest's name. Its folder is the root.
    pub(crate) file: String,
    /// Its text, with credentials masked.
    pub(crate) text: String,
    /// In the manifest's order.
    pub(crate) sources: Vec<InspectedSource>,
}

/// What is in one source, and those of its options that judging needs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct InspectedSource {
    pub(crate) name: String,
    /// Its folder, as a path from the root.
    pub(crate) folder: String,
    /// Whether it, or the manifest, is untrusted.
    pub(crate) is_untrusted: bool,
    /// Whether it is fetched, so that the lock lists its files.
    pub(crate) is_locked: bool,
    pub(crate) overrides: bool,
    /// `allow`, `warn` and `deny`.
    pub(crate) levels: Vec<(Level, String)>,
    /// Where the manifest grants it tools.
    pub(crate) tools: Vec<Mention>,
    /// The findings about its table in the manifest. If one is an error, none of its skills is used.
    pub(crate) findings: Vec<Finding>,
    /// Its skills, with paths from its own folder.
    pub(crate) inspection: Inspection,
}
