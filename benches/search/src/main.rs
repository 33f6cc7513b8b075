//! Measures search on public skills. `docs/search.md` has the method and the figures.

#![expect(clippy::cast_precision_loss, reason = "the counts are far too small to round")]

mod baseline;
mod corpus;
mod data;
mod quality;
mod speed;

use std::env;
use std::process::ExitCode;

use crate::corpus::Corpus;
use crate::data::{HELD_OUT, TUNING, requests};

const USAGE: &str = "usage: skills-bench-search <tuning|held-out|speed> <folder of clones named owner+name>";

fn main() -> ExitCode {
    match run(&env::args().skip(1).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            eprintln!("{problem}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[String]) -> Result<(), String> {
    let [measure, folder] = arguments else { return Err(USAGE.to_owned()) };
    let corpus = || Corpus::read(folder.as_ref());
    match measure.as_str() {
        "tuning" => quality::report(&corpus()?, &requests(TUNING)),
        "held-out" => quality::report(&corpus()?, &requests(HELD_OUT)),
        "speed" => speed::report(&corpus()?.set, &requests(TUNING)).map_err(|error| error.to_string()),
        _ => Err(USAGE.to_owned()),
    }
}
