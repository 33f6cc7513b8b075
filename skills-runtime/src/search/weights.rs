//! How much a match counts: BM25F, with constants chosen on the tuning requests of `benches/search`.

#![expect(clippy::cast_precision_loss, reason = "a count that is large enough to round need not be exact")]

use std::borrow::Cow;

use super::words::Unit;
use crate::Skill;

/// BM25's `k1`. It is above the usual 1.2 because the frequencies that it saturates are weighted.
const SATURATION: f32 = 4.0;

/// How finely the index stores a weight. Up to this, a number takes two bytes there.
const WEIGHT_STEPS: f32 = 16_383.0;

/// A part of a skill that is searched.
#[derive(Debug, Clone, Copy)]
pub(super) enum Field {
    Name,
    Tags,
    Description,
    Body,
}

impl Field {
    pub(super) const ALL: [Self; 4] = [Self::Name, Self::Tags, Self::Description, Self::Body];

    pub(super) fn text(self, skill: &Skill) -> Cow<'_, str> {
        match self {
            Self::Name => skill.name().into(),
            Self::Tags => skill.tags().collect::<Vec<_>>().join(" ").into(),
            Self::Description => skill.fields().summary(),
            Self::Body => skill.instructions().into(),
        }
    }

    /// What the term at `place` adds to its frequency, in a field of `length` terms.
    pub(super) fn occurrence(self, place: u32, length: u32) -> f32 {
        // BM25's `b`, and a usual length. Using the set's mean length would let hidden skills change the ranking.
        let dilution = |b: f32, usual: f32| 1.0 - b + b * length as f32 / usual;
        match self {
            Self::Name => 24.0 / dilution(0.5, 3.0),
            Self::Tags => 12.0 / dilution(0.5, 6.0),
            Self::Description => 12.0 / dilution(0.5, 35.0),
            // Instructions open by saying what they are for, so a bonus fades from the first word on.
            Self::Body => 1.0 / dilution(0.9, 1000.0) + 3.0 / (1.0 + place as f32 / 30.0),
        }
    }
}

/// Between 0 and 1, so that repeating one word cannot make up for lacking the others.
pub(super) fn saturated(frequency: f32) -> f32 {
    frequency / (frequency + SATURATION)
}

/// A [`saturated`] weight as a whole number. It is rounded up, so that every match counts for something.
#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "a weight is between 0 and 1")]
pub(super) fn packed(weight: f32) -> u32 {
    (weight * WEIGHT_STEPS) as u32 + 1
}

pub(super) fn unpacked(weight: u32) -> f32 {
    weight as f32 / WEIGHT_STEPS
}

/// The inverse document frequency, which stays above zero even for a term that every skill has.
pub(super) fn rarity(matches: usize, skills: usize) -> f32 {
    (((skills - matches) as f32 + 0.5) / (matches as f32 + 0.5)).ln_1p()
}

/// What a term of the query counts by itself.
pub(super) fn alone(unit: Unit) -> f32 {
    match unit {
        Unit::Word => 1.0,
        Unit::Sign => 0.3,
        Unit::Sound => 0.0,
    }
}

/// What two neighbours in the query count where a skill has them side by side too.
pub(super) fn together(first: Unit, second: Unit) -> f32 {
    // Two characters are likely to be a word, while two words have each been counted already.
    if first == Unit::Word || second == Unit::Word { 0.3 } else { 1.0 }
}
