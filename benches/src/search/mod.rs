//! Measures how well search finds public skills. `docs/search.md` has the method and the figures.

mod baseline;
mod corpus;
mod data;
mod quality;

use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;

use self::corpus::Corpus;

/// Which requests to ask.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Requests {
    /// Those that the ranking's constants were chosen on
    Tuning,
    /// The others
    HeldOut,
}

pub(crate) fn report(requests: Requests, clones: &Path) -> Result<()> {
    let table = match requests {
        Requests::Tuning => data::TUNING,
        Requests::HeldOut => data::HELD_OUT,
    };
    quality::report(&Corpus::read(clones)?, &data::requests(table))
}
