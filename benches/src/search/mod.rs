//! Measures how well search finds public skills. `docs/search.md` has the method and the figures.

mod baseline;
mod catalog;
mod corpus;
mod data;
mod quality;

use std::path::Path;

use anyhow::{Result, bail};
use clap::ValueEnum;

use self::corpus::Corpus;
use self::data::Request;

/// Which requests to ask.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Requests {
    /// Those that the constants of the ranking and of `catalog_for` were chosen on
    Tuning,
    /// The others
    HeldOut,
}

pub(crate) fn report(requests: Requests, clones: &Path) -> Result<()> {
    let table = match requests {
        Requests::Tuning => data::TUNING,
        Requests::HeldOut => data::HELD_OUT,
    };
    let (corpus, requests) = (Corpus::read(clones)?, data::requests(table));
    let is_missing = |request: &&Request| corpus.origins.get(request.skill) != Some(&request.repository);
    if let Some(Request { repository, skill, .. }) = requests.iter().find(is_missing) {
        bail!("{repository} has no skill `{skill}`; check out the commit in repositories.tsv");
    }
    quality::report(&corpus.set, &requests)?;
    catalog::report(&corpus.set, &requests);
    Ok(())
}
