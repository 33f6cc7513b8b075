//! Shows figures as a table, and puts them in the manual.

mod chart;

use std::process::Command;
use std::{fs, thread};

use anyhow::{Context, Result};

use crate::figure::{Figure, Unit};
use crate::{places, process};

pub(crate) const HEADER: &str =
    "| Measure | Theirs is | Ours | Theirs | Ours ÷ theirs (range) | At most |\n|---|---|--:|--:|--:|--:|";

/// A table of the manual. Each is rewritten whole, so that all its figures are from one machine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Table {
    /// What embedding costs. This one also has a chart.
    Embedding,
    /// What a running program pays.
    Running,
    /// What search costs.
    Search,
}

impl Table {
    pub(crate) const ALL: [Self; 3] = [Self::Embedding, Self::Running, Self::Search];

    /// The lines of the page between which it stands.
    fn marks(self) -> [String; 2] {
        let name = match self {
            Self::Embedding => "embedding",
            Self::Running => "running",
            Self::Search => "search",
        };
        ["start", "end"].map(|mark| format!("<!-- skills-bench {name}: {mark} -->\n"))
    }
}

pub(crate) fn row(figure: &Figure) -> String {
    let Figure { label, peer, target, .. } = figure;
    let [ours, theirs] = figure.medians().map(|value| quantity(value, figure.unit));
    let ratio = figure.ratio();
    let [low, median, high] = [ratio.low, ratio.median, ratio.high].map(rounded);
    let range = if figure.rounds.len() > 1 { format!(" ({low}-{high})") } else { String::new() };
    let target = target.map(|target| target.to_string()).unwrap_or_default();
    let verdict = if figure.holds() { "" } else { ", **missed**" };
    format!("| {label} | {peer} | {ours} | {theirs} | **{median}**{range} | {target}{verdict} |")
}

/// The hardware and the tools, as a sentence.
pub(crate) fn machine() -> Result<String> {
    let version = |tool| -> Result<String> {
        let text = process::run(Command::new(tool).arg("--version"))?.stdout;
        Ok(text.split_whitespace().nth(1).context("a version follows the name")?.to_owned())
    };
    let (cores, processor) =
        (thread::available_parallelism()?, process::proc_field("cpuinfo", "model name")?);
    let (rust, python) = (version("rustc")?, version("python3")?);
    Ok(format!("Measured on Linux with {cores} cores ({processor}), Rust {rust} and Python {python}."))
}

/// Rewrites a table of the manual, and its chart.
pub(crate) fn write(table: Table, figures: &[Figure]) -> Result<()> {
    let page = places::repository().join("docs/performance.md");
    let [start, end] = table.marks();
    let text = fs::read_to_string(&page)?;
    let (before, rest) = text.split_once(&start).with_context(|| format!("the page lacks {start}"))?;
    let (_, after) = rest.split_once(&end).with_context(|| format!("the page lacks {end}"))?;
    let rows = figures.iter().map(row).collect::<Vec<_>>().join("\n");
    fs::write(&page, format!("{before}{start}\n{}\n\n{HEADER}\n{rows}\n\n{end}{after}", machine()?))?;
    if table == Table::Embedding {
        fs::write(page.with_extension("svg"), chart::draw(figures))?;
    }
    Ok(())
}

fn quantity(value: f64, unit: Unit) -> String {
    let scales = match unit {
        Unit::Seconds => [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")],
        Unit::Bytes => [(1e9, "GB"), (1e6, "MB"), (1e3, "KB"), (1.0, "B")],
    };
    let (scale, symbol) = scales.into_iter().find(|&(scale, _)| value >= scale).unwrap_or(scales[3]);
    format!("{} {symbol}", rounded(value / scale))
}

/// To three significant digits.
fn rounded(value: f64) -> String {
    let decimals = (0..8).take_while(|&places| value * 10_f64.powi(places) < 99.95).count();
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_has_units_a_range_and_says_when_it_misses() {
        let rounds = vec![[0.002, 1.0], [0.003, 1.5], [0.004, 1.25]];
        assert_eq!(
            row(&Figure::time("Start", "a peer", 0.001, rounds)),
            "| Start | a peer | 3.00 ms | 1.25 s | **0.00200** (0.00200-0.00320) | 0.001, **missed** |"
        );
    }
}
