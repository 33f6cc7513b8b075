//! Whether a runtime that follows a watched folder holds on to what it replaced.

use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use serde_json::json;
use skills_runtime::{Context, SkillRuntime, SkillSet, Watch};

use super::FLAT;
use crate::figure::Figure;
use crate::process::resident_bytes;
use crate::tree::Tree;

const RELOADS: usize = 1_000;

/// The last this many reloads are compared with the second, by when the allocator has settled.
const WINDOW: usize = 100;

#[tokio::main(flavor = "current_thread")]
pub(super) async fn measure() -> Result<Vec<Figure>> {
    let tree = Tree::of(20)?;
    let runtime = SkillRuntime::builder(&SkillSet::default()).build()?;
    let session = runtime.session(Context::new()).await;
    let (sender, reloaded) = mpsc::channel();
    let _watch = Watch::builder(&tree.root)
        .on_reload(move |skills, _| drop(sender.send(runtime.replace_skills(skills))))
        .start()?;
    reloaded.recv()??;

    let mut sizes = Vec::new();
    for revision in 0..RELOADS {
        tree.edit(revision)?;
        reloaded.recv_timeout(Duration::from_secs(30)).context("an edit was not reloaded")??;
        session.start_run().await;
        let output = session.call("load_skill", json!({"name": tree.middle()})).await?;
        ensure!(!output.is_error(), "{}", output.text());
        sizes.push(resident_bytes(std::process::id())?);
    }
    let rounds = sizes[RELOADS - WINDOW..].iter().zip(&sizes[WINDOW..]).map(|(&late, &early)| [late, early]);
    Ok(vec![Figure::size("Memory after 1,000 reloads", "ours, after 200", FLAT, rounds.collect())])
}
