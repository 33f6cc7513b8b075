//! A support agent on rig, whose skills have tools, guardrails and limits.
//!
//! With no arguments the model is a script. `support-agent BASE_URL MODEL` talks to an OpenAI-compatible server.

mod billing;
mod guardrails;
mod model;
mod research;
mod transcript;

use std::error::Error;
use std::process::ExitCode;

use rig_agent::AgentBuilder;
use rig_core::DynModel;
use rig_core::operation::Completion;
use skills_rig::{BuildWithSkills, Reply, SkillAgent};
use skills_runtime::{
    Caller, Context, Decision, Event, EventKind, Interrupt, Session, SkillRuntime, SkillSet, skills,
};

// Misspell one of these in a SKILL.md, and the build stops at that word.
static SKILLS: SkillSet = skills!(
    "skills",
    tools = [billing::lookup_invoice, billing::issue_refund, research::search_help, research::search_archive],
    guardrails = [guardrails::no_card_numbers],
);

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    if let Err(error) = converse().await {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

async fn converse() -> Result<(), Box<dyn Error>> {
    let model = model::from_arguments()?;
    // With an `approval_store` as well, a held call could be approved after a restart or on another replica.
    let runtime = SkillRuntime::builder(&SKILLS)
        .on_event(|_, event| audit(event))
        .on_skill_activated(|_, skill| println!("  skill activated: {}", skill.name()))
        .build()?;
    let context = Context::new().with(Caller::new("customer-17")).with(billing::Ledger::sample());
    let mut agent = support_agent(&model, runtime.session(context.clone()).await);
    let mut history = Vec::new();

    for prompt in model::CUSTOMER {
        println!("\ncustomer: {prompt}");
        let start = history.len();
        let mut reply = agent.chat(prompt, &mut history).await;
        transcript::print(&history[start..]);

        while let Ok(Reply::Interrupted(Interrupt::Approval(pending))) = &reply {
            // A web service would store this and return, and take it up once a person has decided.
            let stored = serde_json::to_string(&(agent.session().snapshot(), &history))?;
            println!("  approval needed: {}; the conversation is saved as JSON", pending.reason());

            let state;
            (state, history) = serde_json::from_str(&stored)?;
            agent = support_agent(&model, runtime.resume(context.clone(), state).await?);
            println!("  resumed from the snapshot");

            // The last message has the call's placeholder result, which the real result replaces.
            let start = history.len() - 1;
            reply = agent.resolve(pending, Decision::approve().by("clerk-7"), &mut history).await;
            transcript::print(&history[start..]);
        }
        match reply? {
            Reply::Answer(answer) => println!("agent: {}", answer.output()),
            Reply::Interrupted(interrupt) => println!("stopped: {interrupt}"),
        }
    }
    Ok(())
}

/// A real program would store every event. This one shows who decides.
fn audit(event: &Event) {
    if let EventKind::Decision { decision, .. } = &event.kind {
        let verb = if decision.is_approved() { "approves" } else { "denies" };
        println!("  audit: {} {verb} `{}`", decision.decider().unwrap_or("somebody"), event.tool);
    }
}

fn support_agent(model: &DynModel<Completion>, session: Session) -> SkillAgent {
    AgentBuilder::new(model.clone())
        .preamble("You are a shop's support agent. Use your tools, and answer in a sentence or two.")
        .build_with_skills(session)
}
