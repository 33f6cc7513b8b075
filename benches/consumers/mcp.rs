//! Serves its skills on stdio or, given an argument, over HTTP at the URL that it prints.

use std::env;
use std::error::Error;
use std::net::Ipv4Addr;

use skills_mcp::{Http, Server};
use skills_runtime::{SkillSet, skills};

static SKILLS: SkillSet = skills!("{skills}", allow = ["not-packaged"]);

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let server = Server::from_skills(&SKILLS)?;
    if env::args().len() == 1 {
        return Ok(server.serve_stdio().await?);
    }
    let listener = server.bind(Http::new().address((Ipv4Addr::LOCALHOST, 0))).await?;
    println!("{}", listener.url());
    Ok(listener.serve().await?)
}
