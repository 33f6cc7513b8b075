//! Measures `skills-runtime` beside its peers, on Linux. `docs/performance.md` has the method and the figures.

#![expect(clippy::cast_precision_loss, reason = "the counts are far too small to round")]

mod consumer;
mod figure;
mod measures;
mod places;
mod process;
mod prose;
mod python;
mod report;
mod search;
mod templates;
mod tree;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Parser, Subcommand, ValueEnum};

use crate::measures::Measure;
use crate::report::Table;

/// Runs skills-runtime and its peers in turn, and prints each ratio with its spread and its target
#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true)]
struct Arguments {
    /// What to measure; everything by default
    measures: Vec<Measure>,
    /// Rewrite the tables of docs/performance.md that hold these measures, from the latest run of each
    #[arg(long)]
    write: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Measure how often search and `catalog_for` find the right one among public skills
    SearchQuality {
        requests: search::Requests,
        /// A folder of clones, each named owner+name
        clones: PathBuf,
    },
    /// Take one measure in this process
    #[command(hide = true)]
    Take { measure: Measure },
}

fn main() -> Result<()> {
    let Arguments { measures, write, command } = Arguments::parse();
    match command {
        Some(Command::SearchQuality { requests, clones }) => search::report(requests, &clones),
        Some(Command::Take { measure }) => measure.take(),
        None if measures.is_empty() => run(Measure::value_variants(), write),
        None => run(&measures, write),
    }
}

fn run(measures: &[Measure], write: bool) -> Result<()> {
    ensure!(!cfg!(debug_assertions), "a debug build measures nothing useful; add `--release`");
    println!("{}\n\n{}", report::machine()?, report::HEADER);
    for measure in measures {
        measure.take_apart()?;
        measure.latest()?.iter().for_each(|figure| println!("{}", report::row(figure)));
    }
    if write {
        for table in Table::ALL.into_iter().filter(|&table| measures.iter().any(|m| m.table() == table)) {
            let in_table = Measure::value_variants().iter().filter(|measure| measure.table() == table);
            let figures = in_table.map(|measure| measure.latest());
            report::write(table, &figures.collect::<Result<Vec<_>>>()?.concat())?;
        }
    }
    Ok(())
}
