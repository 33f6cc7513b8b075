//! What a query costs beside building the index.

use std::time::Instant;

use anyhow::{Result, ensure};
use skills_runtime::SkillSet;

use crate::figure::{Figure, Spread, median, rounds};
use crate::prose::Prose;
use crate::tree;

pub(super) fn measure() -> Result<Vec<Figure>> {
    let skills = tree::in_memory(10_000)?;
    let mut prose = Prose::seeded(0);
    let times = rounds(3, || {
        // A new set has no index, and its first query builds one.
        let set = skills.filter(|_| true);
        let index = time(&set, &prose.words(12))?;
        let queries = rounds(100, || {
            let query = prose.words(12);
            median(3, || time(&set, &query))
        })?;
        Ok([Spread::of(queries).high, index])
    })?;
    Ok(vec![Figure::time("Slowest of 100 queries, 10,000 skills", "building the index", 0.01, times)])
}

fn time(set: &SkillSet, query: &str) -> Result<f64> {
    let start = Instant::now();
    ensure!(!set.search(query, 5).is_empty(), "nothing matches `{query}`");
    Ok(start.elapsed().as_secs_f64())
}
