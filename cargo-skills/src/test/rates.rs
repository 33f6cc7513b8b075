//! Sums up what a model did in each skill's tests. A run that ended in an error counts in no rate.

use std::fmt;

use serde::Serialize;

use super::result::{Score, TestResult};

/// The quantile of the normal distribution for an interval of 95%.
const Z: f64 = 1.96;

#[derive(Debug, Serialize)]
pub(super) struct Rates<'a> {
    skill: &'a str,
    /// How often the skill was loaded for the queries that should load it.
    should_trigger: Option<Rate>,
    should_not_trigger: Option<Rate>,
    cases: Option<Rate>,
    baseline: Option<Baseline>,
}

/// The cases that were run both with and without the skill.
#[derive(Debug, Serialize)]
struct Baseline {
    passed_with: Rate,
    passed_without: Rate,
    tokens_with: u64,
    tokens_without: u64,
}

#[derive(Debug, Serialize)]
struct Rate {
    count: usize,
    of: usize,
    /// Wilson's score interval, which holds for the few runs that a test has.
    interval: [f64; 2],
}

impl<'a> Rates<'a> {
    /// For the `results` of one skill. `None` if no model was asked.
    pub(super) fn of(results: &'a [TestResult]) -> Option<Self> {
        let loaded = |should| {
            let triggers = || {
                results
                    .iter()
                    .filter_map(|result| result.trigger.as_ref())
                    .filter(|it| it.is_expected == should)
            };
            Rate::new(triggers().map(|it| it.loaded).sum(), triggers().map(|it| it.runs).sum())
        };
        let scores: Vec<_> = results.iter().filter_map(|result| result.with_skill).collect();
        let (with, without): (Vec<_>, Vec<_>) =
            results.iter().filter_map(|result| result.with_skill.zip(result.without_skill)).unzip();
        let tokens = |scores: &[Score]| scores.iter().map(|score| score.tokens).fold(0, u64::saturating_add);
        let baseline =
            Rate::passing(&with).zip(Rate::passing(&without)).map(|(passed_with, passed_without)| Baseline {
                passed_with,
                passed_without,
                tokens_with: tokens(&with),
                tokens_without: tokens(&without),
            });
        let (should_trigger, should_not_trigger, cases) =
            (loaded(true), loaded(false), Rate::passing(&scores));
        let has_any = should_trigger.is_some() || should_not_trigger.is_some() || cases.is_some();
        has_any.then_some(Self {
            skill: &results.first()?.skill,
            should_trigger,
            should_not_trigger,
            cases,
            baseline,
        })
    }
}

impl Rate {
    #[expect(clippy::cast_precision_loss, reason = "no test has 2^52 runs")]
    fn new(count: usize, of: usize) -> Option<Self> {
        let (hits, runs) = (count as f64, of as f64);
        let (middle, spread) = (hits + Z * Z / 2.0, Z * (hits * (runs - hits) / runs + Z * Z / 4.0).sqrt());
        let interval = [middle - spread, middle + spread].map(|end| (end / (runs + Z * Z)).clamp(0.0, 1.0));
        (of > 0).then_some(Self { count, of, interval })
    }

    fn passing(scores: &[Score]) -> Option<Self> {
        Self::new(scores.iter().filter(|score| score.passed).count(), scores.len())
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { count, of, .. }, [low, high]) = (self, self.interval.map(|end| end * 100.0));
        write!(f, "{count} of {of} (95% interval: {low:.0}% to {high:.0}%)")
    }
}

impl fmt::Display for Rates<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}:", self.skill)?;
        let rows = [
            ("loaded when it should be", self.should_trigger.as_ref()),
            ("loaded when it should not be", self.should_not_trigger.as_ref()),
            ("cases passed", self.cases.as_ref()),
            (
                "cases passed without the skill",
                self.baseline.as_ref().map(|baseline| &baseline.passed_without),
            ),
        ];
        for (label, rate) in rows {
            rate.map_or(Ok(()), |rate| writeln!(f, "  {label}: {rate}"))?;
        }
        let Some(baseline) = &self.baseline else { return Ok(()) };
        let passes = baseline.passed_with.count.cast_signed() - baseline.passed_without.count.cast_signed();
        let (with, without) = (baseline.tokens_with, baseline.tokens_without);
        let tokens = i128::from(with) - i128::from(without);
        writeln!(f, "  the skill's effect: {passes:+} passed, {tokens:+} tokens ({with} against {without})")
    }
}
