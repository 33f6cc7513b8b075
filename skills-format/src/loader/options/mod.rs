//! What a user can ask of the loader.

mod filter;

pub(crate) use self::filter::Filter;
use crate::provenance::Provenance;

/// The options of the macro, the run-time loader and the command line, as the user wrote them.
#[derive(Debug, Clone, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own")]
pub struct Options {
    /// Where they were written, which decides how advice names them.
    pub front_end: FrontEnd,
    /// Globs on a skill folder's path. If there are any, other skills are left out.
    pub include: Vec<String>,
    /// Globs on the path of any folder or file to leave out.
    pub exclude: Vec<String>,
    /// Levels for `rule` or `rule@skill`.
    pub levels: Vec<(Level, String)>,
    /// The tools that exist. If given, `allowed-tools` may name no other.
    pub tools: Option<Vec<String>>,
    /// The guardrails that exist. If given, governance may name no other.
    pub guardrails: Option<Vec<String>>,
    /// Turns a skill's name into its enum variant. If given, variants must be distinct as well as names.
    pub variant: Option<fn(&str) -> String>,
    /// Set if the tree is embedded by a crate whose build would miss an added file.
    pub untracked: Option<Untracked>,
    /// Whether the tree is embedded by a crate that it is not in.
    pub is_outside_package: bool,
    /// Whether the tree is embedded by a crate that has a manifest, and does not embed that.
    pub has_unused_manifest: bool,
    /// Whether a skill's whole folder may be a link out of the root.
    pub follow_skill_links: bool,
    /// Whether git is run to find the files that it ignores. Only for a tree on disk that is about to be shipped.
    pub asks_git: bool,
    /// Whether the repairs that are certain are made in memory.
    pub lenient: bool,
    /// The provenance that each skill gets. If it is untrusted, some rules have other levels.
    pub provenance: Provenance,
    /// How much of each skill is looked at.
    pub scope: Scope,
    /// The path or name of a folder. If given, only its skill is checked, and nothing else is reported.
    pub only: Option<String>,
    /// Whether the skills may be joined with others, which could be those that they require.
    pub is_part_of_set: bool,
    /// Whether a tree with no skill is fine.
    pub may_be_empty: bool,
    /// Whether a root that does not exist is an empty tree.
    pub may_be_missing: bool,
}

/// What becomes of a rule's findings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// They are not reported.
    Allow,
    /// They are warnings.
    Warn,
    /// They are errors.
    Deny,
    /// They are errors, whatever the options say.
    Forbid,
}

impl Level {
    /// The level as the manual words it.
    pub const fn describe(self) -> &'static str {
        match self {
            Self::Allow => "off",
            Self::Warn => "warning",
            Self::Deny => "error",
            Self::Forbid => "always an error",
        }
    }
}

/// Where the user gave the options, and so the syntax in which advice must be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum FrontEnd {
    /// `skills!`.
    #[default]
    Macro,
    /// The run-time `Loader`.
    Loader,
    /// `cargo skills`.
    CommandLine,
    /// A source's table in a manifest.
    Manifest,
}

/// Why Cargo does not watch a tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Untracked {
    /// The crate has no build script.
    NoBuildScript,
    /// Its build script packs other trees only.
    NotPacked,
}

/// How much of a skill the loader looks at.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Scope {
    /// Its `SKILL.md`, its other files, and the links between them.
    #[default]
    Whole,
    /// Only its `SKILL.md`. It is given as having no resources.
    Documents,
}
