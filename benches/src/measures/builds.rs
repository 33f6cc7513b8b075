//! What embedding adds to a build. Times are CPU times, which other work on the machine disturbs least.

use anyhow::Result;

use crate::consumer::Consumer;
use crate::figure::{Figure, rounds};
use crate::process::Run;
use crate::templates::{AGENT, AGENT_WITH_SKILLS, INCLUDE_DIR, NO_MANIFEST, PACKED, RUST_EMBED, UNPACKED};
use crate::tree::Tree;

const PEER: &str = "`include_dir`";

/// One build of each consumer, in turn.
struct Round {
    packed: Run,
    unpacked: Run,
    peer: Run,
}

/// Our consumer with the pack and without, and the peer's, on one tree.
struct Consumers {
    tree: Tree,
    all: [Consumer; 3],
    revision: usize,
}

impl Consumers {
    /// The three, after their first build.
    fn built(skills: usize) -> Result<Self> {
        let tree = Tree::of(skills)?;
        let new = |template| Consumer::new(template, &tree);
        let all = [new(&PACKED)?, new(&UNPACKED)?, new(&INCLUDE_DIR)?];
        let consumers = Self { tree, all, revision: 0 };
        consumers.round()?;
        Ok(consumers)
    }

    fn round(&self) -> Result<Round> {
        let [packed, unpacked, peer] = &self.all;
        Ok(Round { packed: packed.build()?, unpacked: unpacked.build()?, peer: peer.build()? })
    }

    fn after_skill_edit(&mut self) -> Result<Round> {
        self.revision += 1;
        self.tree.edit(self.revision)?;
        self.round()
    }

    fn after_code_edit(&mut self) -> Result<Round> {
        self.revision += 1;
        self.all.iter().try_for_each(|consumer| consumer.edit(self.revision))?;
        self.round()
    }
}

pub(super) fn rebuild() -> Result<Vec<Figure>> {
    let mut consumers = Consumers::built(1_000)?;
    let after_code = rounds(15, || consumers.after_code_edit())?;
    let after_skill = rounds(15, || consumers.after_skill_edit())?;
    Ok(rebuild_figures("1,000", &after_code, &after_skill))
}

pub(super) fn rebuild_large() -> Result<Vec<Figure>> {
    let (mut large, mut small) = (Consumers::built(10_000)?, Consumers::built(1_000)?);
    let after_code = rounds(3, || large.after_code_edit())?;
    let mut growth = Vec::new();
    let after_skill = rounds(3, || {
        let (tenth, round) = (small.after_skill_edit()?, large.after_skill_edit()?);
        growth.push([round.packed.cpu_seconds, tenth.packed.cpu_seconds]);
        Ok(round)
    })?;
    let mut figures = rebuild_figures("10,000", &after_code, &after_skill);
    figures.push(Figure::time("Rebuild, 10,000 skills, a skill edited", "ours, 1,000 skills", 11.0, growth));
    Ok(figures)
}

fn rebuild_figures(skills: &str, after_code: &[Round], after_skill: &[Round]) -> Vec<Figure> {
    let [code, skill] =
        ["code", "a skill"].map(|edited| format!("Rebuild, {skills} skills, {edited} edited"));
    let memory = format!("Peak memory of a rebuild, {skills} skills");
    let [packed, unpacked] = beside_peer(after_code.iter().chain(after_skill), |run| run.peak_bytes);
    let memory =
        [Figure::size(&memory, PEER, 1.0, packed), Figure::size(&no_pack(&memory), PEER, 1.0, unpacked)];
    [times(&code, [0.3, 0.8], after_code), times(&skill, [0.4, 0.8], after_skill), memory].concat()
}

pub(super) fn cold() -> Result<Vec<Figure>> {
    let tree = Tree::of(10)?;
    let new = |template| Consumer::new(template, &tree);
    let all = [new(&PACKED)?, new(&NO_MANIFEST)?, new(&UNPACKED)?, new(&RUST_EMBED)?];
    let runs: Vec<Vec<f64>> =
        rounds(5, || all.iter().map(|each| Ok(each.build_cold()?.cpu_seconds)).collect())?;
    let figure = |index: usize, label, target: Option<f64>| {
        Figure::time(label, "`rust-embed`", target, runs.iter().map(|run| [run[index], run[3]]).collect())
    };
    Ok(vec![
        figure(0, "Cold build, 10 skills", None),
        figure(1, "Cold build, 10 skills, without the feature `manifest`", Some(2.8)),
        figure(2, "Cold build, 10 skills, no pack", Some(2.8)),
    ])
}

pub(super) fn cold_agent() -> Result<Vec<Figure>> {
    let tree = Tree::of(10)?;
    let (with, without) = (Consumer::new(&AGENT_WITH_SKILLS, &tree)?, Consumer::new(&AGENT, &tree)?);
    let runs = rounds(3, || Ok([with.build_cold()?.cpu_seconds, without.build_cold()?.cpu_seconds]))?;
    Ok(vec![Figure::time("Cold build of an agent, 10 skills", "the agent without skills", None, runs)])
}

/// The figure with the pack, and that without, each with its target.
fn times(label: &str, targets: [f64; 2], rounds: &[Round]) -> [Figure; 2] {
    let [packed, unpacked] = beside_peer(rounds.iter(), |run| run.cpu_seconds);
    [Figure::time(label, PEER, targets[0], packed), Figure::time(&no_pack(label), PEER, targets[1], unpacked)]
}

/// Our `cost` and the peer's in each round, with the pack and without.
fn beside_peer<'a>(rounds: impl Iterator<Item = &'a Round>, cost: fn(&Run) -> f64) -> [Vec<[f64; 2]>; 2] {
    let pair = |ours, round: &Round| [cost(ours), cost(&round.peer)];
    let (packed, unpacked) =
        rounds.map(|round| (pair(&round.packed, round), pair(&round.unpacked, round))).unzip();
    [packed, unpacked]
}

fn no_pack(label: &str) -> String {
    format!("{label}, no pack")
}
