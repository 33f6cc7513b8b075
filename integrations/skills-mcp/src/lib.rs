//! Serves agent skills over the [Model Context Protocol](https://modelcontextprotocol.io), on stdio or
//! streamable HTTP.
//!
//! Every client gets the tools of a [`SkillRuntime`](skills_runtime::SkillRuntime), in a session of its own, and
//! its user gets each skill as a prompt. One that knows the Skills extension (SEP-2640) can also list the
//! skills and fetch their files.
//!
//! ```no_run
//! use skills_mcp::{Http, Server};
//! use skills_runtime::{SkillSet, skills};
//!
//! static SKILLS: SkillSet = skills!("skills");
//!
//! # async fn run(over_http: bool) -> Result<(), Box<dyn std::error::Error>> {
//! let server = Server::from_skills(&SKILLS)?;
//! if over_http {
//!     server.bind(Http::new()).await?.serve().await?;
//! } else {
//!     server.serve_stdio().await?;
//! }
//! # Ok(()) }
//! ```

mod announce;
mod approval;
mod bridge;
mod call;
mod client;
mod connection;
mod contents;
mod conversation;
mod extension;
mod handler;
mod http;
mod instructions;
mod lines;
mod message;
mod page;
mod prompts;
mod run;
mod saved;
mod server;
mod stdio;
mod transfer;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use axum::http::HeaderMap;
pub use rmcp;
pub use skills_runtime::Caller;

pub use self::bridge::bridge_tools;
pub use self::http::{Http, Listener};
pub use self::server::Server;

/// Ignores poisoning: no update under these locks can be left half done by a panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Logs the cause and gives a general error, since the cause can name the host's paths and servers.
fn unreadable(error: &skills_runtime::SessionError) -> rmcp::ErrorData {
    tracing::warn!(%error, "a skill cannot be served");
    rmcp::ErrorData::internal_error("the skill cannot be read at present", None)
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/mcp.md")]
mod manual {}
