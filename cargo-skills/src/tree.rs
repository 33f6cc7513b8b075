//! The arguments that say which skills a command reads, and how strictly.

use std::env;
use std::path::{Path, PathBuf};

use clap::{Arg, Args};
use skills_format::path::{MANIFEST_FILE, OWN_FOLDER};
use skills_format::{DiskTree, FrontEnd, Level, Options, Report, Rule, Scope};
use skills_runtime::{Diagnostic, Loader, SkillSet};

use crate::caveats::is_error;

/// A path, and the options of the `skills!` macro as flags.
#[derive(Debug, Default, Args)]
pub(crate) struct TreeArgs {
    /// A tree of skills, one skill's folder, or a manifest [default: `skills.toml`, else `skills`, else a
    /// `skills.toml` above, else `.`]
    #[arg(index = 1)]
    path: Option<PathBuf>,

    /// Read only the skills whose folder matches, such as `office/*`
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,

    /// Leave out the folders and files that match, such as `**/drafts`
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    #[command(flatten)]
    levels: LevelArgs,

    /// Make the repairs of `check --fix` in memory, for skills that you cannot edit
    #[arg(long)]
    lenient: bool,
}

#[derive(Debug, Default, Args)]
pub(crate) struct LevelArgs {
    /// Turn a rule off, for all skills or for one
    #[arg(short = 'A', long, value_name = "RULE[@SKILL]")]
    allow: Vec<String>,

    /// Make a rule a warning
    #[arg(short = 'W', long, value_name = "RULE[@SKILL]")]
    warn: Vec<String>,

    /// Make a rule an error
    #[arg(short = 'D', long, value_name = "RULE[@SKILL]")]
    deny: Vec<String>,
}

impl LevelArgs {
    pub(crate) fn settings(&self) -> impl Iterator<Item = (Level, String)> {
        [(Level::Allow, &self.allow), (Level::Warn, &self.warn), (Level::Deny, &self.deny)]
            .into_iter()
            .flat_map(|(level, rules)| rules.iter().map(move |rule| (level, rule.clone())))
    }
}

impl TreeArgs {
    /// For a command in which a missing path could not be told from the next argument.
    pub(crate) fn require_path(path: Arg) -> Arg {
        path.required(true).help("A tree of skills, one skill's folder, or a manifest")
    }

    /// For looking through a library as it is: an error becomes a warning wherever a skill can be read in
    /// spite of it. The user's own flags still win.
    pub(crate) fn tolerant(mut self) -> Self {
        // Lowering `symlink-escape` would read files outside the tree, and lowering `hidden-text` would print
        // such text, perhaps for an agent to read.
        let lowered = Rule::ALL
            .iter()
            .filter(|&&rule| {
                rule.default_level() == Level::Deny && !matches!(rule, Rule::SymlinkEscape | Rule::HiddenText)
            })
            .map(Rule::to_string);
        self.levels.warn.extend(lowered.filter(|rule| !self.levels.allow.contains(rule)));
        self
    }

    /// For `--fix`, which must see the findings that lenient reading would repair.
    pub(crate) fn without_repairs(self) -> Self {
        Self { lenient: false, ..self }
    }

    /// The manifest or the folder to read. A folder that has a manifest means that manifest.
    pub(crate) fn root(&self) -> PathBuf {
        let conventional = || match way_to_manifest() {
            Some(up) if up == Path::new("") || !Path::new(OWN_FOLDER).is_dir() => up,
            _ => PathBuf::from(if Path::new(OWN_FOLDER).is_dir() { OWN_FOLDER } else { "." }),
        };
        let path = self.path.clone().unwrap_or_else(conventional);
        manifest_in(&path).unwrap_or(path)
    }

    fn options(&self) -> Options {
        Options {
            front_end: FrontEnd::CommandLine,
            include: self.include.clone(),
            exclude: self.exclude.clone(),
            levels: self.levels.settings().collect(),
            follow_skill_links: true,
            lenient: self.lenient,
            ..Options::default()
        }
    }

    /// Checks the tree, without loading its resources.
    pub(crate) fn check(&self, scope: Scope) -> Report {
        let options = Options { scope, asks_git: true, ..self.options() };
        skills_format::check(&DiskTree::new(&self.root()), &options)
    }

    pub(crate) fn loader(&self) -> Loader {
        Loader::with_options(self.options())
    }

    /// Loads the skills that have no errors, as a program would.
    pub(crate) fn load(&self, scope: Scope) -> (SkillSet, Vec<Diagnostic>) {
        let (set, diagnostics) =
            Loader::with_options(Options { scope, ..self.options() }).load_partial(self.root());
        if set.is_empty() && !diagnostics.iter().any(is_error) {
            // A program may do without its user's folder, but a path that was typed should hold skills.
            return (set, self.check(Scope::Documents).diagnostics);
        }
        (set, diagnostics)
    }
}

/// The `..` steps to the nearest folder that has a manifest. There are none if it is the current one.
///
/// The search ends at a repository's root, and before a folder or a manifest of another owner's.
pub(crate) fn way_to_manifest() -> Option<PathBuf> {
    let (start, mut way) = (env::current_dir().ok()?, PathBuf::new());
    for folder in start.ancestors().take_while(|folder| owner(folder) == owner(&start)) {
        if let Some(file) = manifest_in(folder) {
            return (folder == start || owner(&file) == owner(&start)).then_some(way);
        }
        if folder.join(".git").exists() {
            break;
        }
        way.push("..");
    }
    None
}

fn manifest_in(folder: &Path) -> Option<PathBuf> {
    let file = folder.strip_prefix(".").unwrap_or(folder).join(MANIFEST_FILE);
    // A broken link counts, so that it is reported and not passed over.
    (file.symlink_metadata().is_ok() && !file.is_dir()).then_some(file)
}

#[cfg(unix)]
fn owner(path: &Path) -> Option<u32> {
    path.symlink_metadata().ok().map(|metadata| std::os::unix::fs::MetadataExt::uid(&metadata))
}

#[cfg(not(unix))]
fn owner(_: &Path) -> Option<u32> {
    None
}
