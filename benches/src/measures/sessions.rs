//! What governance adds to a call, and what a session weighs.

use std::convert::Infallible;
use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use skills_runtime::{Context, Guardrail, Skill, SkillGovernance, SkillRuntime, SkillSet, Tool, Verdict};

use crate::figure::Figure;
use crate::process::resident_bytes;
use crate::prose::Prose;
use crate::tree;

const TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    number: String,
}

#[expect(clippy::unused_async, reason = "it stands for a tool that waits")]
async fn empty(arguments: Arguments) -> Result<String, Infallible> {
    Ok(arguments.number)
}

fn arguments() -> Value {
    black_box(json!({"number": "7"}))
}

/// 100 skills, each with every limit and a tool that has a guardrail.
fn runtime() -> Result<SkillRuntime> {
    let limits = SkillGovernance::new().with_timeout(TIMEOUT).with_max_result_tokens(512).with_max_retries(1);
    let skill = |number| {
        let mut prose = Prose::seeded(number);
        let tool = Tool::new(format!("tool_{number}"), prose.words(10), |_, arguments| empty(arguments))
            .guardrail(Guardrail::input("allow", |_| async { Verdict::allow() }));
        let skill =
            Skill::builder(tree::name(number), prose.words(40)).instructions(prose.markdown("", 8_000));
        skill.governance(limits).tool(tool).build()
    };
    let skills = SkillSet::new((0..100).map(skill).collect::<Result<Vec<_>, _>>()?)?;
    Ok(SkillRuntime::builder(&skills).build()?)
}

#[tokio::main(flavor = "current_thread")]
pub(super) async fn call() -> Result<Vec<Figure>> {
    let session = runtime()?.session(Context::new()).await;
    let governed = async || Ok(session.call("tool_50", arguments()).await?.text() == "7");
    let bare = async || {
        let running = empty(serde_json::from_value(arguments())?);
        Ok(tokio::time::timeout(TIMEOUT, running).await?? == "7")
    };
    let mut rounds = Vec::new();
    for _ in 0..9 {
        rounds.push([mean_time(governed).await?, mean_time(bare).await?]);
    }
    Ok(vec![Figure::time("Governed call of an empty tool", "a bare `timeout`", 20.0, rounds)])
}

/// `call` says whether it got the right answer.
async fn mean_time(call: impl AsyncFn() -> Result<bool>) -> Result<f64> {
    const CALLS: u32 = 200_000;

    let start = Instant::now();
    for _ in 0..CALLS {
        ensure!(call().await?, "the tool's answer did not arrive");
    }
    Ok(start.elapsed().as_secs_f64() / f64::from(CALLS))
}

#[tokio::main(flavor = "current_thread")]
pub(super) async fn idle() -> Result<Vec<Figure>> {
    const BUDGET: f64 = 100e6;

    let runtime = runtime()?;
    // Those of earlier rounds are kept, or the allocator would hand out their memory again.
    let (mut sessions, mut rounds) = (Vec::new(), Vec::new());
    for _ in 0..3 {
        let before = resident_bytes(std::process::id())?;
        for _ in 0..10_000 {
            let session = runtime.session(Context::new()).await;
            ensure!(!session.call("tool_50", arguments()).await?.is_error(), "the call failed");
            black_box((session.system_prompt(""), session.tools()));
            sessions.push(session);
        }
        rounds.push([resident_bytes(std::process::id())? - before, BUDGET]);
    }
    Ok(vec![Figure::size("10,000 idle sessions over 100 skills", "the budget", 1.0, rounds)])
}
