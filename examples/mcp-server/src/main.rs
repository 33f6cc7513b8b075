//! Serves the skills built into this binary: on stdio or, if given a port, over HTTP on loopback.

use std::net::Ipv4Addr;

use skills_mcp::{Http, Server};
use skills_runtime::{Scripts, SkillRuntime, SkillSet, skills};

static SKILLS: SkillSet = skills!("skills");

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let runtime = SkillRuntime::builder(&SKILLS).scripts(Scripts::sandboxed()).build()?;
    // These scripts only print, so they need no workspace that lasts, and stateless clients are served too.
    let server = Server::new(runtime).require_sessions(false);
    let Some(port) = std::env::args().nth(1) else { return Ok(server.serve_stdio().await?) };

    let listener = server.bind(Http::new().address((Ipv4Addr::LOCALHOST, port.parse()?))).await?;
    eprintln!("{}", listener.url());
    Ok(listener.serve().await?)
}
