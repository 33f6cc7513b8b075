//! A finding, as data that each front end prints in its own way.

mod advice;
mod fix;
mod place;
mod render;

use std::fmt;
use std::ops::Range;

pub use self::advice::advise_flags;
pub use self::fix::Fix;
use self::place::Position;
pub(crate) use self::place::{Place, line_around};
use super::rule::Rule;

/// Whether a [`Diagnostic`] keeps its skill from loading.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The skill is not loaded.
    Error,
    /// The skill is loaded all the same.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// One problem in a tree of skills: its rule, its place and how to mend it.
///
/// `Display` prints it as the compiler would, with no control characters from the skill.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic(pub(crate) Box<Details>);

/// Boxed, so that a `Result` with a diagnostic stays small.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Details {
    pub(crate) rule: Rule,
    pub(crate) severity: Severity,
    pub(crate) skill: Option<String>,
    pub(crate) message: String,
    pub(crate) help: String,
    pub(crate) place: Place,
    /// The earlier of two places that clash.
    pub(crate) related: Option<Place>,
    pub(crate) fix: Option<Fix>,
}

impl Diagnostic {
    pub(crate) fn new(rule: Rule, message: impl AsRef<str>, help: impl AsRef<str>) -> Self {
        Self(Box::new(Details {
            rule,
            severity: Severity::Error,
            skill: None,
            message: printable(message.as_ref()),
            help: printable(help.as_ref()),
            place: Place::default(),
            related: None,
            fix: None,
        }))
    }

    /// Points at the bytes `span` of the file whose text is `source`.
    pub(crate) fn at(mut self, source: &str, span: Range<usize>) -> Self {
        self.0.place = Place::within(source, span);
        self
    }

    pub(crate) fn with_fix(mut self, fix: Option<Fix>) -> Self {
        self.0.fix = fix;
        self
    }

    /// The rule that fired.
    pub fn rule(&self) -> Rule {
        self.0.rule
    }

    /// Whether this is an error or a warning, after the options were applied.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The skill concerned: its name or, if that could not be read, its folder's.
    pub fn skill(&self) -> Option<&str> {
        self.0.skill.as_deref()
    }

    /// The file or folder concerned. A problem with the options has none.
    pub fn path(&self) -> Option<&str> {
        self.0.place.path.as_deref()
    }

    /// The line, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.position().map(|position| position.line)
    }

    /// The column, in characters counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.position().map(|position| position.column)
    }

    /// The offending line or, if that is very long, the part of it around the column.
    pub fn excerpt(&self) -> Option<&str> {
        self.position().map(|position| position.excerpt.as_str())
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to mend it, in one line.
    pub fn help(&self) -> &str {
        &self.0.help
    }

    fn position(&self) -> Option<&Position> {
        self.0.place.position.as_ref()
    }
}

/// A user's text in backticks, cut to a length that suits a message.
pub(crate) fn code(text: &str) -> String {
    const SHOWN_CHARS: usize = 100;
    match text.char_indices().nth(SHOWN_CHARS) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// Whether `c` would move a terminal's cursor or reorder its line.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Spells out the characters that are [unprintable](is_unprintable).
pub fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) {
            printable.extend(c.escape_default());
        } else {
            printable.push(c);
        }
    }
    printable
}
