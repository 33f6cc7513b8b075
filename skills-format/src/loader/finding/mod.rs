//! What a rule found, as plain data.
//!
//! A finding has no level, no root path and no front end's syntax in it, so it can be stored and judged later.

mod fix;
mod phrase;
mod place;

use std::ops::Range;

pub use self::fix::Fix;
pub(crate) use self::phrase::code;
pub use self::phrase::{Part, Phrase};
pub(crate) use self::place::line_around;
pub use self::place::{Place, Position};
use super::rule::Rule;

/// One problem in a tree of skills, before a level makes it an error, a warning or nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// The rule that fired.
    pub rule: Rule,
    /// The name of the skill concerned, if it could be read.
    pub name: Option<String>,
    /// The name of the folder concerned. `rule@skill` matches either name.
    pub folder_name: Option<String>,
    /// What is wrong.
    pub message: Phrase,
    /// How to mend it.
    pub help: Phrase,
    /// Where it is.
    pub place: Place,
    /// The earlier of two places that clash.
    pub related: Option<Place>,
    /// The repair, if the author can only have meant one thing.
    pub fix: Option<Fix>,
}

impl Finding {
    pub(crate) fn new(rule: Rule, message: impl Into<Phrase>, help: impl Into<Phrase>) -> Self {
        Self {
            rule,
            name: None,
            folder_name: None,
            message: message.into(),
            help: help.into(),
            place: Place::default(),
            related: None,
            fix: None,
        }
    }

    /// Points at the bytes `span` of the file whose text is `source`.
    pub(crate) fn at(mut self, source: &str, span: Range<usize>) -> Self {
        self.place.position = Some(Position::within(source, span));
        self
    }

    /// Says which path of the tree this is about.
    pub(crate) fn about(mut self, path: &str) -> Self {
        self.place.path = Some(path.to_owned());
        self
    }

    /// Says by which name `rule@skill` means this, where there is no skill to take it from.
    pub(crate) fn for_folder(self, name: &str) -> Self {
        Self { folder_name: (!name.is_empty()).then(|| name.to_owned()), ..self }
    }

    pub(crate) fn with_fix(self, fix: Option<Fix>) -> Self {
        Self { fix, ..self }
    }

    /// The names by which `rule@skill` can mean this finding, the skill's own first.
    pub(crate) fn names(&self) -> [Option<&str>; 2] {
        [self.name.as_deref(), self.folder_name.as_deref()]
    }

    /// The line and column, by which the findings in one file are sorted.
    pub(crate) fn line_and_column(&self) -> Option<(usize, usize)> {
        self.place.position.as_ref().map(|position| (position.line, position.column))
    }
}
