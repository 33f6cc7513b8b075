//! Files that a client sends to its workspace, and files that it gets back.

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::utf8_percent_encode;
use rmcp::ErrorData;
use rmcp::model::{ContentBlock, ReadResourceResult, Resource};
use skills_runtime::schemars::{self, JsonSchema};
use skills_runtime::{Context, Session, Tool, ToolAnnotations, ToolOutput};
use uuid::Uuid;

use crate::contents::{self, IN_PATH, last_name};
use crate::lock;
use crate::saved::Saved;

const SCHEME: &str = "workspace://";

/// Links count against a client's limit on an answer, and unpacking an archive can make thousands of files.
const MAX_LINKS: usize = 100;

#[derive(serde::Deserialize, JsonSchema)]
struct Upload {
    /// The file's name, such as report.xlsx.
    name: String,
    /// The file's bytes, in base64.
    content: String,
}

pub(crate) fn upload_tool() -> Tool {
    let description =
        "Put one of the user's files in the workspace's folder `uploads`, for scripts to work on.";
    let annotations = ToolAnnotations::new().with_open_world(false);
    Tool::new("upload_file", description, upload).annotations(annotations)
}

async fn upload(context: Context, Upload { name, content }: Upload) -> Result<String, String> {
    let workspace = context.workspace().ok_or("this server runs no scripts, so it has no workspace")?;
    let decoding =
        tokio::task::spawn_blocking(|| decode(content)).await.map_err(|error| error.to_string())?;
    let bytes = decoding.map_err(|error| format!("`content` is not base64: {error}"))?;
    let size = bytes.len();
    let path = workspace.upload(&name, bytes).await.map_err(|error| error.to_string())?;
    Ok(format!("Wrote {size} bytes to `{path}`."))
}

/// The `base64` command breaks its lines, and some libraries leave the padding out.
fn decode(mut content: String) -> Result<Vec<u8>, base64::DecodeError> {
    content.retain(|c| !c.is_ascii_whitespace());
    let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    GeneralPurpose::new(&STANDARD, config).decode(content)
}

/// The files that one session's calls have made. Only these can be read, so no guardrail's verdict is bypassed.
pub(crate) struct Outputs {
    /// Makes each URI differ from that of another session's file with the same path.
    id: Uuid,
    /// The path in the workspace, by URI.
    paths: Mutex<HashMap<String, String>>,
    /// The paths that the client has not read since it was last given their link.
    unfetched: Mutex<BTreeSet<String>>,
    pub(crate) saved: Saved,
}

impl Outputs {
    pub(crate) fn new() -> Self {
        Self {
            id: Uuid::new_v4(),
            paths: Mutex::default(),
            unfetched: Mutex::default(),
            saved: Saved::default(),
        }
    }

    pub(crate) fn unfetched(&self) -> Vec<String> {
        lock(&self.unfetched).iter().cloned().collect()
    }

    pub(crate) fn is_uri(uri: &str) -> bool {
        uri.starts_with(SCHEME)
    }

    /// Links to the files that a call has made, and a note if there are too many.
    ///
    /// Unless the client `knows_links`, it would fail on one, so it gets the URIs as text.
    pub(crate) fn links(&self, output: &ToolOutput, knows_links: bool) -> Vec<ContentBlock> {
        let mut blocks: Vec<_> =
            output.files().take(MAX_LINKS).map(|path| self.link(path, knows_links)).collect();
        if output.files().len() > MAX_LINKS {
            blocks.push(ContentBlock::text(format!(
                "Only the first {MAX_LINKS} files have a link. To give the user all, make one archive of them."
            )));
        }
        blocks
    }

    fn link(&self, path: &str, knows_links: bool) -> ContentBlock {
        let uri = format!("{SCHEME}{}/{}", self.id, utf8_percent_encode(path, IN_PATH));
        lock(&self.paths).insert(uri.clone(), path.to_owned());
        lock(&self.unfetched).insert(path.to_owned());
        if knows_links {
            ContentBlock::resource_link(Resource::new(uri, last_name(path)))
        } else {
            ContentBlock::text(format!("The file can be read as the resource {uri}"))
        }
    }

    pub(crate) async fn read(&self, session: &Session, uri: &str) -> Result<ReadResourceResult, ErrorData> {
        let path = lock(&self.paths).get(uri).cloned().ok_or_else(|| contents::not_found(uri))?;
        let bytes = session.workspace().read(&path).await;
        let bytes = bytes.map_err(|error| ErrorData::resource_not_found(error.to_string(), None))?;
        lock(&self.unfetched).remove(&path);
        contents::read(uri, skills_runtime::Resource::new(path, bytes)).await
    }
}
