//! One table of a manifest.

use std::collections::HashSet;
use std::ops::Range;

use super::VENDOR_FOLDER;
use crate::loader::options::{Level, Options};
use crate::loader::parse::Mention;
use crate::loader::rules::InspectedFolder;
use crate::path::{self, OWN_FOLDER};

/// Where some skills are, and the options for them alone.
#[derive(Debug, Clone)]
pub struct Source {
    /// Its key under `sources`, which also names the folder of its copy.
    pub name: String,
    /// `path`, or else what was fetched.
    pub location: Location,
    /// `skills`: the names of those to take, if not all.
    pub skills: Option<Vec<String>>,
    /// `include`.
    pub include: Vec<String>,
    /// `exclude`.
    pub exclude: Vec<String>,
    /// `allow`, `warn` and `deny`.
    pub levels: Vec<(Level, String)>,
    /// `lenient`.
    pub lenient: bool,
    /// `trusted`, which a `path` is by default.
    pub is_trusted: bool,
    /// `tools`.
    pub tools: Vec<String>,
    /// `overrides`.
    pub overrides: bool,
    pub(super) spans: Spans,
}

/// The bytes of the manifest that findings about a source point at.
#[derive(Debug, Clone, Default)]
pub(super) struct Spans {
    pub(super) location: Range<usize>,
    pub(super) skills: Vec<Mention>,
    pub(super) tools: Vec<Mention>,
}

/// Where a source's skills are.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Location {
    /// In a folder of the user's, from the manifest's.
    Path(String),
    /// In a copy below [`VENDOR_FOLDER`].
    Fetched(Upstream),
}

/// What a copy is made from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Upstream {
    /// `git`, which may hold [credentials](super::credentials), or else `archive`.
    pub url: String,
    /// Which commit of a repository is meant. An archive has none.
    pub reference: Option<Reference>,
    /// `subdir`: the folder in which skills are looked for. Empty for the top.
    pub subdir: String,
}

/// Which commit of a repository is meant.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reference {
    /// The newest of its default branch.
    Head,
    /// `branch`.
    Branch(String),
    /// `tag`.
    Tag(String),
    /// `rev`: a commit's id, or any ref.
    Rev(String),
}

impl Source {
    /// A source with no options.
    pub fn new(name: String, location: Location) -> Self {
        Self {
            name,
            is_trusted: matches!(location, Location::Path(_)),
            location,
            skills: None,
            include: Vec::new(),
            exclude: Vec::new(),
            levels: Vec::new(),
            lenient: false,
            tools: Vec::new(),
            overrides: false,
            spans: Spans::default(),
        }
    }

    /// A source for the user's own `folder`, with a name that none of the `others` has.
    pub fn own(folder: String, others: &[Self]) -> Self {
        let taken: HashSet<_> = others.iter().map(|other| other.name.to_ascii_lowercase()).collect();
        let mut name = if matches!(folder.as_str(), OWN_FOLDER | ".") {
            "own".to_owned()
        } else {
            format!("own-{}", path::file_name(&folder))
        };
        let mut count = 1;
        while !Self::is_name(&name) || taken.contains(&name.to_ascii_lowercase()) {
            count += 1;
            name = format!("own-{count}");
        }
        Self::new(name, Location::Path(folder))
    }

    /// Whether `name` can be a source's, and so a folder's on every system.
    pub fn is_name(name: &str) -> bool {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        (1..=64).contains(&name.len()) && !name.starts_with('-') && name.bytes().all(is_plain)
    }

    /// The folder that has its skills, from the manifest's.
    pub fn folder(&self) -> String {
        match &self.location {
            Location::Path(path) => path.clone(),
            Location::Fetched(_) => path::join(VENDOR_FOLDER, &self.name),
        }
    }

    /// What its copy is made from, if it is fetched.
    pub fn upstream(&self) -> Option<&Upstream> {
        match &self.location {
            Location::Path(_) => None,
            Location::Fetched(upstream) => Some(upstream),
        }
    }

    /// A function that tells whether `skills` lets the skill in a folder through.
    pub fn selection(&self) -> impl Fn(&InspectedFolder) -> bool {
        let chosen: HashSet<&str> = self.skills.iter().flatten().map(String::as_str).collect();
        move |folder| self.skills.is_none() || folder.names().iter().any(|name| chosen.contains(name))
    }

    /// The options with which its folder is read, where the caller adds none.
    pub fn options(&self) -> Options {
        let mut options = Options {
            include: self.include.clone(),
            exclude: self.exclude.clone(),
            levels: self.levels.clone(),
            lenient: self.lenient,
            is_part_of_set: true,
            ..Options::default()
        };
        options.provenance.is_untrusted = !self.is_trusted;
        options.provenance.tools.clone_from(&self.tools);
        options.provenance.overrides = self.overrides;
        options
    }
}

impl Upstream {
    /// Its keys and their values, as a manifest and a lock have them. The URL has no credentials.
    pub fn entries(&self) -> Vec<(&'static str, String)> {
        let mut entries = match &self.reference {
            None => vec![("archive", self.url.clone())],
            Some(_) => vec![("git", self.public_url())],
        };
        let reference = self.reference.as_ref().and_then(Reference::entry);
        entries.extend(reference.map(|(key, name)| (key, name.to_owned())));
        entries.extend((!self.subdir.is_empty()).then(|| ("subdir", self.subdir.clone())));
        entries
    }

    /// The URL as it may be shown and stored.
    pub fn public_url(&self) -> String {
        super::credentials::removed(&self.url)
    }
}

impl Reference {
    /// Its key and its value, unless it is the default.
    pub fn entry(&self) -> Option<(&'static str, &str)> {
        match self {
            Self::Head => None,
            Self::Branch(name) => Some(("branch", name)),
            Self::Tag(name) => Some(("tag", name)),
            Self::Rev(name) => Some(("rev", name)),
        }
    }

    /// Whether git reads `name` as one ref or commit, and not as an option, a pattern or an expression.
    pub fn is_name(name: &str) -> bool {
        let is_special = |c: char| c.is_control() || " :*?[\\^~".contains(c);
        !name.is_empty()
            && !name.starts_with(['-', '+'])
            && !name.contains(is_special)
            && !name.contains("..")
    }
}
