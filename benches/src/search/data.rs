//! The repositories and the requests, from the tables in `data/`.
//!
//! The requests are model-labelled. Choose constants on [`TUNING`] alone: a ranking that was fitted to
//! [`HELD_OUT`] can no longer be measured with it.

pub(super) const TUNING: &str = include_str!("../../data/tuning.tsv");
pub(super) const HELD_OUT: &str = include_str!("../../data/held-out.tsv");

/// What a user might say, and the skill that was meant.
pub(super) struct Request {
    pub(super) repository: &'static str,
    pub(super) skill: &'static str,
    pub(super) text: &'static str,
}

/// Each as `owner/name`.
pub(super) fn repositories() -> impl Iterator<Item = &'static str> {
    rows(include_str!("../../data/repositories.tsv")).map(|[repository, _commit]| repository)
}

pub(super) fn requests(table: &'static str) -> Vec<Request> {
    rows(table).map(|[repository, skill, text]| Request { repository, skill, text }).collect()
}

fn rows<const N: usize>(table: &'static str) -> impl Iterator<Item = [&'static str; N]> {
    let lines = table.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split('\t').collect::<Vec<_>>().try_into().expect("a row has every column"))
}
