//! Writes to the standard streams. Colours are dropped for a pipe and under `NO_COLOR`.

use std::fmt::Write as _;
use std::io::{self, Write as _};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use clap::ValueEnum;
use serde::Serialize;
use skills_format::{Diagnostic, is_unprintable, printable};

pub(crate) const BOLD: Style = Style::new().bold();

/// The forms in which a list of skills can be printed.
#[derive(Debug, Clone, Copy, Default, ValueEnum)]
pub(crate) enum ListFormat {
    /// A table
    #[default]
    Human,
    /// An array of objects
    Json,
}

/// Prints a command's answer, in which the text of skills must already be [`printable`].
///
/// A reader that has left, as `head` does, is no failure and does not change the exit status.
pub(crate) fn answer(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    match writeln!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}

/// Prints `value` as one line of JSON.
pub(crate) fn json(value: &impl Serialize) -> Result<()> {
    let mut text = String::new();
    // JSON requires escapes only below U+0020, but a terminal obeys later controls too.
    for c in serde_json::to_string(value)?.chars() {
        if is_unprintable(c) {
            write!(text, "\\u{:04x}", u32::from(c))?;
        } else {
            text.push(c);
        }
    }
    answer(&text)
}

/// Says on stderr what was just done.
pub(crate) fn status(verb: &str, message: &str) {
    remark(AnsiColor::Green, verb, message);
}

pub(crate) fn note(message: &str) {
    remark(AnsiColor::Cyan, "note:", message);
}

pub(crate) fn warning(message: &str) {
    remark(AnsiColor::Yellow, "warning:", message);
}

pub(crate) fn error(message: &str) {
    remark(AnsiColor::Red, "error:", message);
}

/// Adds an indented line to the remark before it.
pub(crate) fn detail(message: &str) {
    let _ = writeln!(anstream::stderr(), "  {}", printable(message));
}

/// Prints `text`, which must already be [`printable`], on stderr, for a command whose stdout is not for people.
pub(crate) fn progress(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// Shows a problem in full on stderr, for a command whose stdout is not for people.
pub(crate) fn diagnostic(diagnostic: &Diagnostic) {
    let _ = writeln!(anstream::stderr(), "{}\n", diagnostic.render_styled());
}

fn remark(color: AnsiColor, label: &str, message: &str) {
    let style = color.on_default().bold();
    // There is nowhere left to report a failure of stderr.
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#} {}", printable(message));
}

/// `1 skill` or `2 skills`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few of `paths` in backticks, and how many more there are.
pub(crate) fn some_of(paths: &[String]) -> String {
    const SHOWN: usize = 5;
    let (shown, others) = paths.split_at(paths.len().min(SHOWN));
    let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    format!("`{}`{more}", shown.join("`, `"))
}
