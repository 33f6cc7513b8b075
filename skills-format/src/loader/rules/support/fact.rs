//! Everything that a rule can look at.
//!
//! A fact says what is so, and never that it is wrong. To give the rules a new one, add a variant, and check it
//! where it becomes known: in `inspect` if that takes reading files, and in `report` if it depends on the caller's
//! options. What the scan meets on its way needs only a new [`Note`].

use std::collections::HashSet;
use std::path::PathBuf;

use super::{Difference, Finding, Inspection, Locked};
use crate::loader::options::Options;
use crate::loader::parse::links::Links;
use crate::loader::parse::markdown::Markdown;
use crate::loader::parse::{self, CheckedSkill, Header, Mention};
use crate::loader::scan::{Discovery, Note, Resource, SkillFolder, Walker};
use crate::loader::tree::PathFlaw;

/// One thing that the loader has learned. Every rule is shown every fact.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "manifest"), expect(dead_code, reason = "some facts are about manifests"))]
pub(crate) enum Fact<'a> {
    // Known while a tree is read. A build script's pack stores the findings about these.
    /// A glob of `include` or `exclude`, as it was written.
    Glob(&'a str),
    /// A path that a tree in memory cannot have.
    ImpossiblePath(&'a str, PathFlaw),
    /// Something that the scan met at a path.
    Scan(&'a str, &'a Note),
    /// A skill's folder and the entries at its top.
    Folder(&'a SkillFolder),
    /// The text of a `SKILL.md`, and why its frontmatter cannot be read.
    Unparsed(&'a str, &'a parse::Error),
    /// Frontmatter that has parsed.
    Header(&'a Header<'a>),
    /// A finding whose fix lenient reading has applied in memory.
    Repaired(&'a Finding),
    /// A file other than the `SKILL.md`.
    Resource(&'a Resource<'a>),
    /// All of a text file, be it the `SKILL.md` or a resource.
    Text(&'a str),
    /// The instructions.
    Body(&'a Markdown<'a>),
    /// The instructions together with the skill's files.
    Links(&'a Links<'a>),
    /// What lies above and between the skills. `linked` has the real path of each file that a skill links to.
    Layout {
        walker: &'a Walker<'a>,
        discovery: &'a Discovery,
        linked: &'a HashSet<PathBuf>,
        options: &'a Options,
    },
    /// A skill of a plain folder that lies in the locked copy of this `source`.
    LockedCopy { source: &'a str },
    /// Every skill that was read, with all its fields.
    Skills(&'a [&'a CheckedSkill]),

    // Known from git, which is asked anew for each report.
    /// A skill, and the sorted paths from its folder that git ignores and does not track.
    Ignored { skill: &'a CheckedSkill, paths: &'a [String] },

    // Known while a manifest is read.
    /// Something in a manifest or a lock that its reader could not take, in the reader's words.
    Mistake { message: &'a str, help: &'a str },
    /// A path that leaves the folder of an untrusted manifest.
    OutOfBounds(&'a str),
    /// A source, whether its `folder` is there, and what the lock says of it.
    Source { name: &'a str, folder: &'a str, is_present: bool, locked: Locked },
    /// The names in a source's `skills`, in a manifest with this `text`, and what is in that source.
    Choices { text: &'a str, chosen: &'a [Mention], inspection: &'a Inspection },
    /// A `skill`'s folder beside a manifest that no source has, and the name and `path` of a source that would.
    Unlisted { skill: &'a str, source: &'a str, path: &'a str },
    /// A path at which the copy of a fetched source differs from the lock.
    Difference(&'a str, Difference),
    /// A `place` in which a `skill` declares other packages than when it was synced.
    Redeclared { skill: &'a str, place: &'a str },

    // Known while an inspection is judged. Its skills may come from a pack, which keeps only a few of their fields.
    /// The options of the caller or of one source, and all that was found under them.
    Options(&'a Options, &'a [&'a Inspection]),
    /// A tree as a whole.
    Tree(&'a Inspection, &'a Options),
    /// Whether a tree with skills in it lies inside the crate that embeds it.
    Package { has_skills: bool, is_outside: bool },
    /// A skill, and the options that list the program's tools and guardrails.
    Mentions(&'a CheckedSkill, &'a Options),
    /// A skill, the `names` of all in its set if those are known, and whether a manifest says what it is granted.
    Needs { skill: &'a CheckedSkill, names: Option<&'a HashSet<String>>, has_manifest: bool },
    /// The tools that a manifest with this `text` grants to a source.
    Grants { text: &'a str, tools: &'a [Mention], options: &'a Options },
    /// The skills of a tree, in the order in which they may claim a name.
    Claims(&'a [&'a CheckedSkill], &'a Options),
    /// Two skills of a manifest, each with its source's name, that want one name or one enum `variant`.
    Rivals { skills: &'a [(&'a str, &'a CheckedSkill); 2], variant: &'a str },
    /// The end of judging a tree or a `manifest`. `skipped` is a skill's folder, if the caller asked for another.
    Outcome {
        has_skills: bool,
        has_errors: bool,
        manifest: Option<&'a str>,
        skipped: Option<&'a str>,
        options: &'a Options,
    },
}

impl<'a> Fact<'a> {
    /// The text that the spans in this fact refer to.
    pub(super) fn source(self) -> &'a str {
        match self {
            Self::Unparsed(text, _)
            | Self::Text(text)
            | Self::Choices { text, .. }
            | Self::Grants { text, .. } => text,
            Self::Header(header) => header.source,
            Self::Body(body) => body.source,
            Self::Links(links) => links.body.source,
            Self::Mentions(skill, _) | Self::Needs { skill, .. } => &skill.source,
            _ => "",
        }
    }
}
