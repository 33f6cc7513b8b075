//! Turns the tools of another MCP server into tools of a runtime.

mod names;
mod output;

use rmcp::model::{self, CallToolRequestParams};
use rmcp::{Peer, RoleClient, ServiceError};
use serde_json::Value;
use skills_runtime::{Tool, ToolAnnotations};

/// The tools that the server behind `client` lists now, each as a [`Tool`] that calls it.
///
/// A session governs them like any other: it checks a call against the server's schema, and runs the guardrails,
/// before anything is sent. They work for as long as the client is running.
///
/// A tool is named `{prefix}_{name}`, or `name` if the prefix is empty, with `_` for each character that providers
/// refuse. A name that is then too long, or the same as another, ends in a hash of the server's name for the tool.
///
/// Text, images and structured content reach the model. It is told of audio and binary files, and does not get them.
/// The server's descriptions and annotations are passed on as they are, so bridge only a server that you trust.
///
/// ```
/// use skills_mcp::bridge_tools;
/// use skills_mcp::rmcp::{Peer, RoleClient};
/// use skills_runtime::{SkillRuntime, SkillSet};
///
/// async fn runtime(skills: &SkillSet, tracker: &Peer<RoleClient>) -> Result<SkillRuntime, Box<dyn std::error::Error>> {
///     let mut builder = SkillRuntime::builder(skills);
///     for tool in bridge_tools("tracker", tracker).await? {
///         // A skill offers it with `allowed-tools: tracker_create_issue`.
///         builder = builder.skill_tool(tool);
///     }
///     Ok(builder.build()?)
/// }
/// ```
///
/// # Errors
/// If the server does not list its tools. A tool whose schema is invalid fails the runtime's `build()` instead.
pub async fn bridge_tools(prefix: &str, client: &Peer<RoleClient>) -> Result<Vec<Tool>, ServiceError> {
    let mut listed = client.list_all_tools().await?;
    // A call names its tool, so a name that is listed twice is one tool.
    listed.sort_by(|a, b| a.name.cmp(&b.name));
    listed.dedup_by(|a, b| a.name == b.name);
    let names = names::assign(prefix, &listed.iter().map(|tool| &*tool.name).collect::<Vec<_>>());
    Ok(listed.into_iter().zip(names).map(|(tool, name)| bridged(name, tool, client.clone())).collect())
}

fn bridged(name: String, remote: model::Tool, client: Peer<RoleClient>) -> Tool {
    let description =
        remote.description.as_deref().or(remote.title.as_deref()).unwrap_or(&remote.name).to_owned();
    let schema = Value::Object((*remote.input_schema).clone());
    let request = CallToolRequestParams::new(remote.name);
    let tool = Tool::from_schema(name, description, schema, move |_, arguments| {
        let (client, mut request) = (client.clone(), request.clone());
        if let Value::Object(arguments) = arguments {
            request.arguments = Some(arguments);
        }
        async move { client.call_tool(request).await.map(output::of_result).map_err(output::of_error) }
    });
    match &remote.annotations {
        Some(hints) => tool.annotations(annotations(hints)),
        None => tool,
    }
}

fn annotations(hints: &model::ToolAnnotations) -> ToolAnnotations {
    let assumed = ToolAnnotations::new();
    assumed
        .with_read_only(hints.read_only_hint.unwrap_or(assumed.is_read_only()))
        .with_destructive(hints.destructive_hint.unwrap_or(assumed.is_destructive()))
        .with_idempotent(hints.idempotent_hint.unwrap_or(assumed.is_idempotent()))
        .with_open_world(hints.open_world_hint.unwrap_or(assumed.is_open_world()))
}
