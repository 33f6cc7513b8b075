//! Runs one skill on this machine, in a Skill sandbox or in an All-in-one sandbox, as the environment says.
//!
//! With no variables, `cargo run -p three-modes` stays on this machine. For the other two modes, start
//! `cargo run -p skills-agentkit-mock -- examples/three-modes/skills`, and paste what it prints into another shell.

use std::error::Error;
use std::process::ExitCode;

use skills_agentkit::{AgentKit, Conversation, SkillsMode};
use skills_runtime::serde_json::{Value, json};
use skills_runtime::{Context, Scripts, Session, SkillRuntime, SkillSet, skills};

static SKILLS: SkillSet = skills!("skills");

const TEXT: &str = "one skill runs everywhere";

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    if let Err(error) = run().await {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

async fn run() -> Result<(), Box<dyn Error>> {
    let kit = AgentKit::from_env()?;
    let mode = kit.mode().await?;
    println!("mode: {mode}");

    // Unconfined, so that the example runs on any system. For that reason it runs only the built-in skill here, never
    // a downloaded one.
    let builder = kit.configure(mode, SkillRuntime::builder(&SKILLS), Scripts::unconfined())?;
    let runtime = match mode {
        SkillsMode::Local => builder.build()?,
        _ => builder.build_from(kit.skill_spaces()?).await?,
    };
    let conversation = Conversation::new("three-modes", "demo", std::process::id().to_string());
    let session = runtime.session(Context::new().with(conversation)).await;

    for (tool, arguments) in calls_of_a_model(&session) {
        let output = session.call(tool, arguments).await?;
        if output.is_error() {
            return Err(output.text().into());
        }
        println!("\n> {tool}\n{}", output.text());
    }
    Ok(())
}

/// What a model would do with the tools that it is offered.
fn calls_of_a_model(session: &Session) -> [(&'static str, Value); 2] {
    let work = if session.tools().iter().any(|tool| tool.name() == "execute_skills") {
        (
            "execute_skills",
            json!({"workflow_prompt": format!("With text-stats, run scripts/stats.sh {TEXT}")}),
        )
    } else {
        let words: Vec<&str> = TEXT.split(' ').collect();
        ("run_skill_script", json!({"name": "text-stats", "path": "scripts/stats.sh", "args": words}))
    };
    [("load_skill", json!({"name": "text-stats"})), work]
}
