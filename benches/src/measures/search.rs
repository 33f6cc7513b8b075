//! What the search index and a query cost, beside those of the first release.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use crate::consumer::Consumer;
use crate::figure::{Figure, rounds};
use crate::prose::Prose;
use crate::templates::{RELEASED_SEARCH, SEARCH};
use crate::tree::{self, Tree};
use crate::{places, process};

const RELEASE: &str = "release `728c8e1`";

pub(super) fn measure() -> Result<Vec<Figure>> {
    let skills = places::scratch("search/skills.jsonl");
    let line = |number| {
        let mut prose = Prose::seeded(number);
        json!([tree::name(number), prose.words(40), prose.markdown("", 8_000)]).to_string() + "\n"
    };
    places::write(&skills, (0..10_000).map(line).collect::<String>())?;
    let mut prose = Prose::seeded(0);
    let queries = rounds(100, || Ok(prose.words(12)))?;

    // The programs embed nothing, so any tree will do.
    let tree = Tree::of(1)?;
    let (ours, released) = (Consumer::new(&SEARCH, &tree)?, Consumer::new(&RELEASED_SEARCH, &tree)?);
    let (ours, released) = (ours.release()?, released.release()?);
    let run = |program: &Path| -> Result<[f64; 3]> {
        let run = process::run(Command::new(program).args(&queries).stdin(File::open(&skills)?))?;
        Ok(serde_json::from_str(&run.stdout)?)
    };
    let samples = rounds(3, || Ok([run(&ours)?, run(&released)?]))?;

    let column = |index: usize| samples.iter().map(|round| round.map(|costs| costs[index])).collect();
    let beside_index = samples.iter().map(|&[[index, _, query], _]| [query, index]).collect();
    Ok(vec![
        Figure::time("Building the index, 10,000 skills, CPU time", RELEASE, 0.2, column(0)),
        Figure::size("Peak memory of the index", RELEASE, 0.33, column(1)),
        Figure::time("Slowest of 100 queries", "building the index", 0.01, beside_index),
        Figure::time("Slowest of 100 queries", RELEASE, None, column(2)),
    ])
}
