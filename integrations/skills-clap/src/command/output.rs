//! The standard streams, and the exit status.

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use serde_json::Value;

/// In order of severity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    Success = 0,
    NotCurrent = 1,
    Error = 2,
}

#[derive(Debug, Clone, Copy, Args)]
pub(super) struct Format {
    /// How to print the result
    #[arg(id = "skills-format", long = "format", value_name = "FORMAT", default_value = "human")]
    format: Kind,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Kind {
    /// Text for a person
    Human,
    /// One JSON value
    Json,
}

impl Format {
    /// Prints one of the two forms of a result. A reader that has left, as `head` does, is no error.
    pub(super) fn print(self, human: &str, json: &Value) -> Result<(), String> {
        let mut stdout = io::stdout().lock();
        let written = match self.format {
            Kind::Human => write!(stdout, "{human}"),
            Kind::Json => {
                // The order would otherwise depend on whether any crate in the program turns on `preserve_order`.
                let mut sorted = json.clone();
                sorted.sort_all_objects();
                writeln!(stdout, "{sorted}")
            }
        };
        match written.and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(format!("cannot write the output: {error}"))
            }
            _ => Ok(()),
        }
    }
}

/// One line for each row, with the second cells lined up.
pub(super) fn columns(rows: &[(String, String)]) -> String {
    let width = rows.iter().map(|(first, _)| first.chars().count()).max().unwrap_or(0);
    rows.iter().map(|(first, second)| format!("{first:width$}  {second}\n")).collect::<Vec<_>>().concat()
}

/// Writes a labelled line to stderr.
pub(super) fn remark(label: &str, message: &str) {
    // There is nowhere left to report a failure of stderr.
    let _ = writeln!(io::stderr(), "{label}: {message}");
}
