//! A file as the answer of `resources/read`.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
use rmcp::ErrorData;
use rmcp::model::{ReadResourceResult, ResourceContents};
use skills_runtime::Resource;

/// What a URI escapes in a name: all but RFC 3986's unreserved characters.
pub(crate) const IN_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
pub(crate) const IN_PATH: &AsciiSet = &IN_NAME.remove(b'/');

/// A file may have many megabytes, so it is encoded off the executor.
pub(crate) async fn read(uri: &str, file: Resource) -> Result<ReadResourceResult, ErrorData> {
    let uri = uri.to_owned();
    let encoding = tokio::task::spawn_blocking(move || {
        let contents = match file.text() {
            Some(text) => ResourceContents::text(text, uri),
            None => ResourceContents::blob(BASE64_STANDARD.encode(file.bytes()), uri),
        };
        ReadResourceResult::new(vec![contents.with_mime_type(media_type(&file))])
    });
    encoding.await.map_err(|error| ErrorData::internal_error(error.to_string(), None))
}

pub(crate) fn not_found(uri: &str) -> ErrorData {
    ErrorData::resource_not_found(format!("no file is served at {uri:?}"), None)
}

pub(crate) fn media_type(file: &Resource) -> &'static str {
    const BINARY: &str = "application/octet-stream";
    // Source code shares extensions with these: `.ts` is also a video, and `.mod` a piece of music.
    const NEVER_TEXT: [&str; 3] = ["audio/", "video/", BINARY];

    match mime_guess::from_path(file.path()).first_raw().unwrap_or(BINARY) {
        guess if NEVER_TEXT.iter().any(|kind| guess.starts_with(kind)) && file.text().is_some() => {
            "text/plain"
        }
        guess => guess,
    }
}

pub(crate) fn last_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}
