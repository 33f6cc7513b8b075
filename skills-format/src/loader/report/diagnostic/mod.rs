//! A finding as a user sees it: with a severity, and in the words of one front end.

mod front_end;
mod render;
mod serialize;

use std::fmt;

use crate::loader::options::{FrontEnd, Level};
use crate::loader::parse::{Fix, Position};
use crate::loader::rules::{Finding, Place, Rule};
use crate::path;

/// Whether a [`Diagnostic`] keeps its skill from loading.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The skill is not loaded.
    Error,
    /// The skill is loaded all the same.
    Warning,
}

impl Severity {
    fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One problem in a tree of skills: its rule, its place and how to mend it.
///
/// `Display` prints it as the compiler would, with no control characters from the skill.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

/// Boxed, so that a `Result` with a diagnostic stays small.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Details {
    rule: Rule,
    severity: Severity,
    skill: Option<String>,
    message: String,
    help: String,
    /// Unlike a finding's, these paths start with the root's.
    place: Place,
    related: Option<Place>,
    fix: Option<Fix>,
}

impl Diagnostic {
    /// Words `finding`, whose `level` is at least a warning, for a tree whose root is shown as `root`.
    pub(crate) fn new(finding: Finding, level: Level, root: &str, front_end: FrontEnd) -> Self {
        let shown = |place: Place| Place { path: place.path.map(|path| path::join(root, &path)), ..place };
        Self(Box::new(Details {
            rule: finding.rule,
            severity: if level >= Level::Deny { Severity::Error } else { Severity::Warning },
            message: front_end.word(&finding.message, root),
            help: front_end.help(&finding, level, root),
            skill: finding.name.or(finding.folder_name),
            place: shown(finding.place),
            related: finding.related.map(shown),
            fix: finding.fix,
        }))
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

impl Fix {
    /// The repair for `diagnostic`, if its author can only have meant one thing.
    pub fn of(diagnostic: &Diagnostic) -> Option<&Self> {
        diagnostic.0.fix.as_ref()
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
