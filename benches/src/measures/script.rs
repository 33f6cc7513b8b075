//! What the sandbox and governance add to starting a script.

use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::json;
use skills_runtime::{Context, Scripts, Skill, SkillRuntime, SkillSet};
use tokio::process::Command;

use crate::figure::{Figure, Spread};
use crate::places;

/// The quickest interpreter, so that ours is as large a share as it can be.
const SHELL: &str = "/bin/sh";

#[tokio::main(flavor = "current_thread")]
pub(super) async fn measure() -> Result<Vec<Figure>> {
    let (file, script) = (places::scratch("empty.sh"), format!("#!{SHELL}\n"));
    places::write(&file, &script)?;
    let skill = Skill::builder("empty", "Does nothing.").resource("empty.sh", script).build()?;
    let runtime = SkillRuntime::builder(&SkillSet::from(skill)).discovery(true).scripts(Scripts::sandboxed());
    let session = runtime.build()?.session(Context::new()).await;

    let sandboxed = async || {
        let output = session.call("run_skill_script", json!({"name": "empty", "path": "empty.sh"})).await?;
        ensure!(!output.is_error(), "{}", output.text());
        Ok(())
    };
    let bare = async || {
        ensure!(
            Command::new(SHELL).arg(&file).env_clear().output().await?.status.success(),
            "{SHELL} failed"
        );
        Ok(())
    };
    let mut rounds = Vec::new();
    for _ in 0..7 {
        rounds.push([median_time(sandboxed).await?, median_time(bare).await?]);
    }
    Ok(vec![Figure::time("Empty script in the sandbox", "a bare spawn", 3.0, rounds)])
}

async fn median_time(run: impl AsyncFn() -> Result<()>) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..200 {
        let start = Instant::now();
        run().await?;
        times.push(start.elapsed().as_secs_f64());
    }
    Ok(Spread::of(times).median)
}
