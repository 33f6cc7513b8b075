//! `cargo skills check` beside the reference validator.

use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::figure::{Figure, rounds};
use crate::tree::Tree;
use crate::{consumer, places, process, python};

pub(super) fn measure() -> Result<Vec<Figure>> {
    let tree = Tree::of(1_000)?;
    let mut ours = Command::new(consumer::release(places::repository(), "cargo-skills")?);
    ours.args(["skills", "check", "--format", "json"]).arg(&tree.root);
    let mut peer = python::peer("validate_all.py")?;
    peer.arg(&tree.root);

    let times = rounds(5, || {
        let (ours, peer) = (process::run(&mut ours)?, process::run(&mut peer)?);
        let report: Value = serde_json::from_str(&ours.stdout)?;
        ensure!(report == json!({"skills": tree.skills, "diagnostics": []}), "the check reported {report}");
        ensure!(peer.stdout.trim().parse() == Ok(tree.skills), "the peer accepted {}", peer.stdout);
        Ok([ours.seconds, peer.seconds])
    })?;
    Ok(vec![Figure::time("`cargo skills check`, 1,000 skills", "`skills-ref`", 0.1, times)])
}
