//! Why a skill could not be fetched.

use std::time::Duration;

use reqwest::StatusCode;
use skills_format::limits::SKILL_FILE_BYTES;

use crate::LoadError;

/// Why a skill could not be fetched. No message holds a header's value or the URL, which may be secret.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum UrlError {
    /// The URL or a header is malformed.
    #[error("{0}")]
    InvalidRequest(String),
    /// The server could not be reached, or broke off.
    #[error("the request failed: {0}")]
    Connection(String),
    /// The server answered with this status.
    #[error("the server answered {}", status_line(*.0))]
    Status(u16),
    /// The server sent a web page.
    #[error("the URL gives an HTML page; use that of the raw `SKILL.md`")]
    Html,
    /// The download passed its limit.
    #[error("the download is over the limit of {} MiB", SKILL_FILE_BYTES >> 20)]
    TooLarge,
    /// The download did not end in this time.
    #[error("the download timed out after {0:?}")]
    TimedOut(Duration),
    /// A redirect was not followed, for this reason.
    #[error("a redirect was refused: {0}")]
    Redirect(String),
    /// The file did not pass the checks.
    #[error(transparent)]
    Load(#[from] LoadError),
}

/// The innermost cause is the one that says what happened.
pub(super) fn connection(error: reqwest::Error) -> UrlError {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    UrlError::Connection(causes.last().unwrap_or(&error).to_string())
}

fn status_line(status: u16) -> String {
    let reason = StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason());
    reason.map_or_else(|| status.to_string(), |reason| format!("{status} {reason}"))
}
