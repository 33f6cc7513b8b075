//! What a check found, and how it is shown.

use std::error::Error;
use std::fmt;

/// A word that the program does not accept.
pub(super) struct Mistake {
    /// The word's byte offset in its file.
    pub(super) offset: usize,
    pub(super) message: String,
    pub(super) nearest: Option<String>,
}

/// The candidate most like `word`, letter case and leading dashes aside. The first wins a tie.
pub(super) fn nearest(word: &str, candidates: impl IntoIterator<Item = String>) -> Option<String> {
    let folded = |text: &str| text.trim_start_matches('-').to_lowercase();
    let scored =
        candidates.into_iter().map(|text| (strsim::jaro_winkler(&folded(word), &folded(&text)), text));
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, text)| text)
}

/// A subcommand, flag or value that a skill names and the program does not have.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    path: String,
    line: usize,
    column: usize,
    message: String,
    nearest: Option<String>,
}

impl Finding {
    pub(super) fn new(path: &str, text: &str, Mistake { offset, message, nearest }: Mistake) -> Self {
        let lines = text[..offset].rsplit('\n');
        let column = lines.clone().next().unwrap_or_default().chars().count() + 1;
        Self { path: path.to_owned(), line: lines.count(), column, message, nearest }
    }

    /// The skill's name and the file's path in it, as in `mytool/references/sync.md`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The line in that file, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The most similar subcommand, flag or value that the program does have at that place.
    pub fn nearest(&self) -> Option<&str> {
        self.nearest.as_deref()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.path, self.line, self.column, self.message)?;
        self.nearest.iter().try_for_each(|nearest| write!(f, "; the nearest is `{nearest}`"))
    }
}

/// The findings of [`check`](crate::check()). `Debug` shows them as `Display` does, one to a line.
#[derive(Clone, PartialEq, Eq)]
pub struct CheckError(pub(super) Vec<Finding>);

impl CheckError {
    /// At least one, in order of skill, file and position.
    pub fn findings(&self) -> &[Finding] {
        &self.0
    }
}

impl fmt::Display for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "the skills do not match the command line")?;
        self.0.iter().try_for_each(|finding| writeln!(f, "{finding}"))?;
        write!(f, "help: to spare a block that is meant to differ, put <!-- skills:ignore --> before it")
    }
}

impl fmt::Debug for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for CheckError {}
