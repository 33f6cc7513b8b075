//! Turns another server's answer into one for the model.

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::ServiceError;
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde_json::Value;
use skills_runtime::{Image, ToolOutput};

pub(super) fn of_result(result: CallToolResult) -> ToolOutput {
    let (mut texts, mut images) = (Vec::new(), Vec::new());
    for block in result.content {
        match block {
            ContentBlock::Text(block) => texts.push(block.text),
            ContentBlock::Image(block) => match image(&block.data) {
                Ok(image) => images.push(image),
                Err(cause) => texts.push(format!("[An image cannot be shown: {cause}.]")),
            },
            ContentBlock::Resource(block) => texts.push(match block.resource {
                ResourceContents::TextResourceContents { uri, text, .. } => format!("[{uri}]\n{text}"),
                ResourceContents::BlobResourceContents { uri, .. } => {
                    format!("[The binary file {uri} is left out.]")
                }
                _ => "[A resource is left out.]".to_owned(),
            }),
            ContentBlock::ResourceLink(link) => texts.push(format!("[{}]({})", link.name, link.uri)),
            _ => texts.push("[Audio or other content is left out.]".to_owned()),
        }
    }
    // Most servers also send their structured content as text, and the model need not read it twice.
    if let Some(structured) = result.structured_content
        && !texts.iter().any(|text| text.parse::<Value>().is_ok_and(|json| json == structured))
    {
        texts.push(structured.to_string());
    }
    let text = texts.join("\n");
    let output = if result.is_error == Some(true) { ToolOutput::error(text) } else { ToolOutput::new(text) };
    images.into_iter().fold(output, ToolOutput::with_image)
}

pub(super) fn of_error(error: ServiceError) -> String {
    match error {
        ServiceError::McpError(refusal) => refusal.message.into_owned(),
        // The cause can name the server's address, which is not for the model.
        error => {
            tracing::warn!(%error, "a bridged tool gave no result");
            "the tool's server gave no result, so the outcome of the call is unknown".to_owned()
        }
    }
}

fn image(base64: &str) -> Result<Image, Box<dyn std::error::Error>> {
    Ok(Image::new(BASE64_STANDARD.decode(base64)?)?)
}
