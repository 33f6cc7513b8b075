//! What embedding adds to a release binary, and to its start.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use skills_runtime::Skill;

use crate::consumer::Consumer;
use crate::figure::{Figure, median, rounds};
use crate::process::{self, Run};
use crate::python;
use crate::templates::{
    COMPRESSED, EMPTY, INCLUDE_DIR_PARSED, PACKED, RUST_EMBED_COMPRESSED, Template, UNPACKED,
};
use crate::tree::Tree;

pub(super) fn startup() -> Result<Vec<Figure>> {
    let tree = Tree::of(1_000)?;
    let mut ours = Command::new(Consumer::new(&PACKED, &tree)?.release()?);
    let mut parsed = Command::new(Consumer::new(&INCLUDE_DIR_PARSED, &tree)?.release()?);
    let mut empty = Command::new(Consumer::new(&EMPTY, &tree)?.release()?);
    let mut adk = python::peer("adk_first_skill.py")?;
    adk.arg(&tree.root);
    for command in [&mut ours, &mut empty, &mut parsed, &mut adk] {
        // `cargo run` sets this, and the dynamic loader would search it at every start.
        command.arg(tree.middle()).env_remove("LD_LIBRARY_PATH");
    }

    let skill = Skill::from_directory(tree.root.join(tree.middle()))?;
    let run = |command: &mut Command| -> Result<Run> {
        let run = process::run(command)?;
        ensure!(run.stdout.starts_with(skill.instructions()), "{command:?} did not print the skill");
        Ok(run)
    };
    run(&mut adk)?;
    let samples = rounds(5, || {
        let ours = median(200, || Ok(run(&mut ours)?.cpu_seconds))?;
        let empty = median(200, || Ok(process::run(&mut empty)?.cpu_seconds))?;
        let parsed = median(50, || Ok(run(&mut parsed)?.cpu_seconds))?;
        let adk = run(&mut adk)?;
        let after_import = adk.stdout.lines().last().context("the peer prints its time")?.parse()?;
        Ok((ours, [empty, parsed, adk.cpu_seconds, after_import]))
    })?;

    let peers = [
        ("an empty program", None),
        ("`include_dir`, parsed", Some(0.1)),
        ("`google-adk`", Some(0.01)),
        ("`google-adk`, less imports", Some(0.01)),
    ];
    let figures = peers.into_iter().enumerate().map(|(index, (peer, target))| {
        let rounds = samples.iter().map(|(ours, peers)| [*ours, peers[index]]).collect();
        Figure::time("Start to first skill, 1,000 skills", peer, target, rounds)
    });
    Ok(figures.collect())
}

pub(super) fn size() -> Result<Vec<Figure>> {
    let tree = Tree::of(1_000)?;
    let empty = binary_size(&EMPTY, &tree)?;
    let figure = |label, template| {
        let sizes = [binary_size(template, &tree)? - empty, tree.bytes as f64];
        // Had the compiler dropped the files that this program never reads, the figure would flatter.
        ensure!(sizes[0] >= sizes[1], "the binary does not hold the whole tree");
        Ok(Figure::size(label, "the tree's bytes", 1.02, vec![sizes]))
    };
    let text = Tree::of_real_text()?;
    let compressed = [binary_size(&COMPRESSED, &text)?, binary_size(&RUST_EMBED_COMPRESSED, &text)?];
    Ok(vec![
        figure("Release binary, less an empty one", &PACKED)?,
        figure("Release binary, less an empty one, no pack", &UNPACKED)?,
        Figure::size(
            "Release binary of real text, compressed, less an empty one",
            "`rust-embed`, compressed",
            1.0,
            vec![compressed.map(|size| size - empty)],
        ),
    ])
}

fn binary_size(template: &Template, tree: &Tree) -> Result<f64> {
    Ok(Consumer::new(template, tree)?.release()?.metadata()?.len() as f64)
}
