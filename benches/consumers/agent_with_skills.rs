//! The crate of `agent.rs`, with skills in its prompt.

use skills_runtime::{SkillDiscoveryToolset, SkillSet, skills};

static SKILLS: SkillSet = skills!("{skills}", allow = ["not-packaged"]);

#[derive(serde::Serialize)]
struct Request {
    prompt: String,
}

#[tokio::main]
async fn main() -> serde_json::Result<()> {
    let prompt = SkillDiscoveryToolset::new(&SKILLS).prompt("Hello");
    println!("{}", serde_json::to_string(&Request { prompt })?);
    Ok(())
}
