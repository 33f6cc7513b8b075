//! What the search index and a query cost.

use std::fs::File;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use crate::consumer::Consumer;
use crate::figure::{Figure, rounds};
use crate::prose::Prose;
use crate::templates::SEARCH;
use crate::tree::{self, Tree};
use crate::{places, process};

pub(super) fn measure() -> Result<Vec<Figure>> {
    let (large, small) = (skills(10_000)?, skills(1_000)?);
    let text_bytes = large.metadata()?.len() as f64;
    let mut prose = Prose::seeded(0);
    let queries = rounds(100, || Ok(prose.words(12)))?;

    // The program embeds nothing, so any tree will do.
    let program = Consumer::new(&SEARCH, &Tree::of(1)?)?.release()?;
    let run = |skills: &PathBuf| -> Result<[f64; 3]> {
        let run = process::run(Command::new(&program).args(&queries).stdin(File::open(skills)?))?;
        Ok(serde_json::from_str(&run.stdout)?)
    };
    let (mut times, mut sizes, mut slowest) = (Vec::new(), Vec::new(), Vec::new());
    for ([index, bytes, query], [small_index, ..]) in rounds(3, || Ok((run(&large)?, run(&small)?)))? {
        times.push([index, small_index]);
        sizes.push([bytes, text_bytes]);
        slowest.push([query, index]);
    }
    Ok(vec![
        Figure::time("Building the index, 10,000 skills, CPU time", "ours, 1,000 skills", 12.0, times),
        Figure::size("Peak memory of the index", "the skills' text", 1.5, sizes),
        Figure::time("Slowest of 100 queries", "building the index", 0.01, slowest),
    ])
}

/// Writes a file with one skill on each line.
fn skills(count: usize) -> Result<PathBuf> {
    let file = places::scratch(&format!("search/{count}-skills.jsonl"));
    let line = |number| {
        let mut prose = Prose::seeded(number);
        json!([tree::name(number), prose.words(40), prose.markdown("", 8_000)]).to_string() + "\n"
    };
    places::write(&file, (0..count).map(line).collect::<String>())?;
    Ok(file)
}
