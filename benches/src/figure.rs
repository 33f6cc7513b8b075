//! One row of the results: our samples, the peer's, and the ratio to hold.

use anyhow::Result;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Figure {
    pub(crate) label: String,
    pub(crate) peer: String,
    pub(crate) unit: Unit,
    /// Ours and the peer's, from each round.
    pub(crate) rounds: Vec<[f64; 2]>,
    /// The highest ratio that passes, if there is a limit.
    pub(crate) target: Option<f64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Unit {
    Seconds,
    Bytes,
}

/// The least, the median and the greatest of some samples.
pub(crate) struct Spread {
    pub(crate) low: f64,
    pub(crate) median: f64,
    pub(crate) high: f64,
}

impl Figure {
    pub(crate) fn time(
        label: &str,
        peer: &str,
        target: impl Into<Option<f64>>,
        rounds: Vec<[f64; 2]>,
    ) -> Self {
        Self {
            label: label.to_owned(),
            peer: peer.to_owned(),
            unit: Unit::Seconds,
            rounds,
            target: target.into(),
        }
    }

    pub(crate) fn size(
        label: &str,
        peer: &str,
        target: impl Into<Option<f64>>,
        rounds: Vec<[f64; 2]>,
    ) -> Self {
        Self { unit: Unit::Bytes, ..Self::time(label, peer, target, rounds) }
    }

    /// Ours over the peer's, round by round, so that a slow spell of the machine weighs on both.
    pub(crate) fn ratio(&self) -> Spread {
        Spread::of(self.rounds.iter().map(|[ours, peer]| ours / peer))
    }

    /// Ours, and the peer's.
    pub(crate) fn medians(&self) -> [f64; 2] {
        [0, 1].map(|side| Spread::of(self.rounds.iter().map(|round| round[side])).median)
    }

    pub(crate) fn holds(&self) -> bool {
        self.target.is_none_or(|target| self.ratio().median <= target)
    }
}

impl Spread {
    pub(crate) fn of(samples: impl IntoIterator<Item = f64>) -> Self {
        let mut sorted = Vec::from_iter(samples);
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len() - 1;
        Self {
            low: sorted[0],
            median: sorted[last / 2].midpoint(sorted[last.div_ceil(2)]),
            high: sorted[last],
        }
    }
}

/// The outcomes of `count` rounds.
pub(crate) fn rounds<T>(count: usize, mut round: impl FnMut() -> Result<T>) -> Result<Vec<T>> {
    (0..count).map(|_| round()).collect()
}

/// The median of `count` samples, for what is too quick to time once.
pub(crate) fn median(count: usize, sample: impl FnMut() -> Result<f64>) -> Result<f64> {
    Ok(Spread::of(rounds(count, sample)?).median)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_the_rounds_ratios_decides() {
        let figure =
            |target: f64| Figure::time("", "", target, vec![[1.0, 4.0], [9.0, 1.0], [5.0, 10.0], [1.0, 1.0]]);
        assert!(figure(0.75).holds());
        assert!(!figure(0.74).holds());
    }
}
