//! What embedding adds to a build.

use anyhow::Result;

use crate::consumer::{Consumer, INCLUDE_DIR, OURS, RUST_EMBED};
use crate::figure::{Figure, rounds};
use crate::process::Run;
use crate::tree::Tree;

const PEER: &str = "`include_dir`";

/// Our consumer and the peer's on one tree, both built.
struct Pair {
    tree: Tree,
    consumers: [Consumer; 2],
    revision: usize,
}

impl Pair {
    fn new(skills: usize) -> Result<Self> {
        let tree = Tree::of(skills)?;
        let consumers = [Consumer::new(&OURS, &tree)?, Consumer::new(&INCLUDE_DIR, &tree)?];
        let pair = Self { tree, consumers, revision: 0 };
        pair.build()?;
        Ok(pair)
    }

    fn edit_skill(&mut self) -> Result<&Self> {
        self.revision += 1;
        self.tree.edit(self.revision)?;
        Ok(self)
    }

    fn edit_code(&mut self) -> Result<&Self> {
        self.revision += 1;
        self.consumers.iter().try_for_each(|consumer| consumer.edit(self.revision))?;
        Ok(self)
    }

    fn build(&self) -> Result<[Run; 2]> {
        Ok([self.consumers[0].build()?, self.consumers[1].build()?])
    }
}

pub(super) fn rebuild() -> Result<Vec<Figure>> {
    let mut pair = Pair::new(1_000)?;
    let after_code = rounds(7, || pair.edit_code()?.build())?;
    let after_skill = rounds(7, || pair.edit_skill()?.build())?;
    Ok(figures("1,000", &after_code, &after_skill))
}

pub(super) fn rebuild_large() -> Result<Vec<Figure>> {
    let (mut large, mut small) = (Pair::new(10_000)?, Pair::new(1_000)?);
    let after_code = rounds(3, || large.edit_code()?.build())?;
    let mut growth = Vec::new();
    let after_skill = rounds(3, || {
        let tenth = small.edit_skill()?.consumers[0].build()?;
        let runs = large.edit_skill()?.build()?;
        growth.push([runs[0].seconds, tenth.seconds]);
        Ok(runs)
    })?;
    let mut figures = figures("10,000", &after_code, &after_skill);
    figures.push(Figure::time("Rebuild of a tree ten times as large", "ours, 1,000 skills", 11.0, growth));
    Ok(figures)
}

fn figures(skills: &str, after_code: &[[Run; 2]], after_skill: &[[Run; 2]]) -> Vec<Figure> {
    let time = |edited, runs| {
        Figure::time(
            &format!("Rebuild, {skills} skills, {edited} edited"),
            PEER,
            0.8,
            each(runs, |run| run.seconds),
        )
    };
    let memory = [after_code, after_skill].map(|runs| each(runs, |run| run.peak_bytes)).concat();
    vec![
        time("code", after_code),
        time("a skill", after_skill),
        Figure::size(&format!("Peak memory of a rebuild, {skills} skills"), PEER, 1.0, memory),
    ]
}

pub(super) fn cold() -> Result<Vec<Figure>> {
    let tree = Tree::of(10)?;
    let (ours, peer) = (Consumer::new(&OURS, &tree)?, Consumer::new(&RUST_EMBED, &tree)?);
    let runs = rounds(3, || Ok([ours.build_cold()?, peer.build_cold()?]))?;
    let label = "Cold build, 10 skills, CPU time";
    Ok(vec![Figure::time(label, "`rust-embed`", 2.5, each(&runs, |run| run.cpu_seconds))])
}

fn each(rounds: &[[Run; 2]], cost: fn(&Run) -> f64) -> Vec<[f64; 2]> {
    rounds.iter().map(|runs| runs.each_ref().map(cost)).collect()
}
