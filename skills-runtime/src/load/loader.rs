//! The macro's checks, applied while the program runs.

use std::path::Path;

use skills_format::path::SKILL_FILE;
use skills_format::{DiskTree, FrontEnd, Level, MemoryTree, Options, Scope, Tree, limits};

use super::checked::{self, Loaded};
use super::installed::WithoutInstalled;
use super::{Diagnostic, Frontmatter, LoadError, Rule};
use crate::{Resource, Skill, SkillSet};

/// Loads skills at run time, with the same checks and options as [`skills!`](crate::skills).
///
/// ```
/// # use skills_runtime::Loader;
/// let loader = Loader::new().allow("name-mismatch").exclude("**/*.psd");
/// let (skills, warnings) = loader.load("skills")?;
/// assert!(skills.find("weather").is_some() && warnings.is_empty());
/// # Ok::<(), skills_runtime::LoadError>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Loader {
    pub(super) options: Options,
    skip_installed: bool,
}

impl Default for Loader {
    fn default() -> Self {
        Self::with_options(Options {
            front_end: FrontEnd::Loader,
            is_part_of_set: true,
            ..Options::default()
        })
    }
}

impl Loader {
    /// The most bytes in one file. A source that unpacks an archive can stop at these limits.
    pub const MAX_FILE_BYTES: u64 = limits::FILE_BYTES;
    /// The most files in one skill.
    pub const MAX_SKILL_FILES: usize = limits::SKILL_FILES;
    /// The most bytes in all the skills of a tree.
    pub const MAX_TREE_BYTES: u64 = limits::TREE_BYTES;

    /// A loader with no options.
    pub fn new() -> Self {
        Self::default()
    }

    /// For `cargo skills`, which has its own flags for the options.
    #[doc(hidden)]
    pub fn with_options(options: Options) -> Self {
        Self { options, skip_installed: false }
    }

    /// Adds a glob on a skill folder's path below the root. Skills that match none are left out.
    pub fn include(mut self, glob: impl Into<String>) -> Self {
        self.options.include.push(glob.into());
        self
    }

    /// Leaves out each folder or file whose path below the root matches.
    pub fn exclude(mut self, glob: impl Into<String>) -> Self {
        self.options.exclude.push(glob.into());
        self
    }

    /// Turns off `"rule"` or `"rule@skill"`.
    pub fn allow(self, rule: impl Into<String>) -> Self {
        self.level(Level::Allow, rule.into())
    }

    /// Makes `"rule"` or `"rule@skill"` a warning.
    pub fn warn(self, rule: impl Into<String>) -> Self {
        self.level(Level::Warn, rule.into())
    }

    /// Makes `"rule"` or `"rule@skill"` an error.
    pub fn deny(self, rule: impl Into<String>) -> Self {
        self.level(Level::Deny, rule.into())
    }

    /// Names tools that exist. A skill that lists another is an error.
    pub fn tools(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.options.tools.get_or_insert_default().extend(names.into_iter().map(Into::into));
        self
    }

    /// Names guardrails that exist. A skill that names another is an error.
    pub fn guardrails(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.options.guardrails.get_or_insert_default().extend(names.into_iter().map(Into::into));
        self
    }

    /// Reads a skill whose whole folder is a symbolic link out of the root, as the macro does.
    ///
    /// `npx skills`, Nix and Bazel lay skills out like that. Leave it off for a folder that a stranger made, since
    /// a link there could bring in any skill on this machine.
    pub fn follow_skill_links(mut self, follow: bool) -> Self {
        self.options.follow_skill_links = follow;
        self
    }

    /// Makes in memory the repairs that `cargo skills check --fix` would, each with the warning `repaired`.
    ///
    /// It is for skills that you cannot edit. No file changes, and [`Skill::source`] stays as saved.
    pub fn lenient(mut self, lenient: bool) -> Self {
        self.options.lenient = lenient;
        self
    }

    /// With `false`, loads skills that somebody else wrote: their text then affects nothing but themselves.
    ///
    /// Each is not [trusted](Skill::is_trusted), and offers none of the program's tools. No link may lead
    /// out of the root. This is a ceiling: a manifest read under it cannot grant trust or tools,
    /// waive `hidden-text`, or name a path outside its own folder.
    pub fn trusted(mut self, is_trusted: bool) -> Self {
        self.options.provenance.is_untrusted = !is_trusted;
        self
    }

    /// Lets the untrusted skills that this loads replace trusted ones of their names, in [`SkillSet::overlay`] and
    /// wherever else one set is laid over another.
    pub fn overrides(mut self, overrides: bool) -> Self {
        self.options.provenance.overrides = overrides;
        self
    }

    /// Leaves out copies from [`SkillSet::install`] that nobody has changed, so that an old one does not shadow
    /// a newer built-in. A folder that is left with no skill is then no error.
    ///
    /// To tell, it reads every file of an installed skill, even for a listing.
    pub fn skip_installed(mut self, skip: bool) -> Self {
        self.skip_installed = skip;
        self
    }

    /// The skills below `folder`, and the warnings.
    ///
    /// With the feature `manifest`, here and wherever a folder is asked for, the path may be that of a `skills.toml`.
    ///
    /// # Errors
    /// If there is no skill, or any has an error.
    pub fn load(&self, folder: impl AsRef<Path>) -> Result<(SkillSet, Vec<Diagnostic>), LoadError> {
        self.load_tree(&*self.tree(folder.as_ref()))
    }

    /// The skills below `folder` that have no error, and all diagnostics. A missing folder is an empty set.
    pub fn load_partial(&self, folder: impl AsRef<Path>) -> (SkillSet, Vec<Diagnostic>) {
        let tree = self.tree(folder.as_ref());
        checked::read(&*tree, skills_format::check(&*tree, &self.optional().options))
    }

    /// [`load`](Self::load) for files in memory, such as those of an archive.
    ///
    /// `folder` stands for their root in diagnostics. If the root is itself a skill, its name must match
    /// `folder`, unless that is empty.
    ///
    /// # Errors
    /// If there is no skill, or any has an error. Also if a path clashes with another, or is not a relative,
    /// `/`-separated one without `.` and `..` folders.
    pub fn load_files(
        &self,
        folder: &str,
        files: &[Resource],
    ) -> Result<(SkillSet, Vec<Diagnostic>), LoadError> {
        let files = files.iter().map(|file| (file.path(), file.bytes(), file.is_executable()));
        let tree = MemoryTree::of(folder, files).map_err(|diagnostic| LoadError(vec![diagnostic]))?;
        self.for_tree(&tree).load_tree(&tree)
    }

    /// The frontmatter of each skill below `folder`, sorted by name. No other file is opened.
    ///
    /// # Errors
    /// If there is no skill, or any `SKILL.md` has an error.
    pub fn list(&self, folder: impl AsRef<Path>) -> Result<Vec<Frontmatter>, LoadError> {
        self.list_tree(&*self.tree(folder.as_ref()))
    }

    /// The same loader, for which a folder that is missing or has no skill is no error.
    pub(super) fn optional(&self) -> Self {
        let mut loader = self.clone();
        (loader.options.may_be_empty, loader.options.may_be_missing) = (true, true);
        loader
    }

    /// The same loader, with `name-mismatch` off if `tree` has no name and is itself a skill. There is then no
    /// folder name to compare the skill's name with.
    pub(super) fn for_tree(&self, tree: &dyn Tree) -> Self {
        let is_nameless = tree.label().is_empty() && tree.follow(SKILL_FILE).is_ok();
        if is_nameless { self.clone().allow(Rule::NameMismatch.name()) } else { self.clone() }
    }

    pub(super) fn tree(&self, folder: &Path) -> Box<dyn Tree + Send> {
        if self.skip_installed {
            Box::new(WithoutInstalled::new(folder))
        } else {
            Box::new(DiskTree::new(folder))
        }
    }

    pub(super) fn load_tree(&self, tree: &dyn Tree) -> Result<Loaded, LoadError> {
        let may_be_empty = self.options.may_be_empty || self.skip_installed;
        let report = skills_format::check(tree, &Options { may_be_empty, ..self.options.clone() });
        if report.has_errors() {
            return Err(LoadError(report.diagnostics));
        }
        checked::strictly(checked::read(tree, report))
    }

    pub(super) fn list_tree(&self, tree: &dyn Tree) -> Result<Vec<Frontmatter>, LoadError> {
        let mut loader = self.clone();
        loader.options.scope = Scope::Documents;
        Ok(loader.load_tree(tree)?.0.iter().map(Frontmatter::from).collect())
    }

    fn level(mut self, level: Level, rule: String) -> Self {
        self.options.levels.push((level, rule));
        self
    }
}

/// [`Loader::list`] with no options.
///
/// # Errors
/// If there is no skill, or any `SKILL.md` has an error.
pub fn list_skills_in_dir(folder: impl AsRef<Path>) -> Result<Vec<Frontmatter>, LoadError> {
    Loader::new().list(folder)
}

impl SkillSet {
    /// [`Loader::load`] with no options, and without the warnings.
    ///
    /// # Errors
    /// If there is no skill, or any has an error.
    pub fn from_directory(folder: impl AsRef<Path>) -> Result<Self, LoadError> {
        Ok(Loader::new().load(folder)?.0)
    }
}

impl Skill {
    /// Loads the skill whose `SKILL.md` is in `folder`.
    ///
    /// # Errors
    /// If the folder has no `SKILL.md`, or the skill has an error.
    pub fn from_directory(folder: impl AsRef<Path>) -> Result<Self, LoadError> {
        let mut loader = Loader::new();
        loader.options.only = Some(String::new());
        Ok(loader.load(folder)?.0.as_slice()[0].clone())
    }
}
