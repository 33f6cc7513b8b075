//! Object storage, and the ZIPs in it.

use std::io::{Cursor, Write};

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;
use skills_runtime::{Resource, Skill};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::server::{Call, unescape};
use crate::state::Shared;

pub(crate) const BUCKET: &str = "mock-skills";

pub(crate) fn answer(shared: &Shared, call: &Call) -> Response {
    let (path, state) = (unescape(call.uri.path()), shared.lock());
    let object = path.splitn(3, '/').nth(2);
    if let Some(skill) = state.versions.iter().find(|s| object == Some(&format!("{BUCKET}/{}", s.path()))) {
        return skill.zip.clone().into_response();
    }
    let error = json!({"Code": "NoSuchKey", "Message": "there is no such key", "RequestId": "mock-request"});
    (StatusCode::NOT_FOUND, Json(error)).into_response()
}

/// The skill's files, in a folder of its name.
pub(crate) fn pack(skill: &Skill) -> Vec<u8> {
    let files = skill.resources().cloned().chain([Resource::new("SKILL.md", skill.source())]);
    zip_of(files.map(|file| {
        let placed = Resource::new(format!("{}/{}", skill.name(), file.path()), file.bytes());
        if file.is_executable() { placed.executable() } else { placed }
    }))
}

/// A deflated ZIP of `files`, whatever their paths are.
///
/// # Panics
/// If two have the same path.
pub fn zip_of(files: impl IntoIterator<Item = Resource>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        let mode = if file.is_executable() { 0o755 } else { 0o644 };
        let options = SimpleFileOptions::default().unix_permissions(mode);
        zip.start_file(file.path(), options).expect("the paths differ");
        zip.write_all(file.bytes()).expect("memory can be written");
    }
    zip.finish().expect("memory can be written").into_inner()
}
