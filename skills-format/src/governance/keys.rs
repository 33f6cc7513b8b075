//! Each limit as text: its key under `governance`, and how its value is read and written.

use std::time::Duration;

use super::SkillGovernance;

/// One limit of a [`SkillGovernance`].
#[derive(Debug)]
pub struct Key {
    /// The key under `governance`.
    pub name: &'static str,
    /// The values that are valid, as a message words them.
    pub expected: &'static str,
    /// Valid values, as a message's help words them.
    pub examples: &'static str,
    /// Whether the limit is absent or valid. Code can set a limit that no text would give.
    pub is_valid: fn(SkillGovernance) -> bool,
    parse: fn(SkillGovernance, &str) -> Option<SkillGovernance>,
    /// The limit's value, in a form that [`read`](Self::read) gives back exactly.
    pub write: fn(SkillGovernance) -> Option<String>,
}

/// Every limit. The loader, the builder and the pack know them only through this table.
pub const KEYS: [Key; 3] = [
    Key {
        name: "timeout",
        expected: "a time above zero",
        examples: "`10s`, `2.5`, `500ms` or `2m`",
        is_valid: |limits| limits.timeout != Some(Duration::ZERO),
        parse: |limits, text| Some(limits.with_timeout(parse_duration(text)?)),
        write: |limits| limits.timeout.map(write_duration),
    },
    Key {
        name: "max-result-tokens",
        expected: "a whole number from 1 to 4294967295",
        examples: "`2000`",
        is_valid: |limits| limits.max_result_tokens != Some(0),
        parse: |limits, text| Some(limits.with_max_result_tokens(text.parse().ok()?)),
        write: |limits| Some(limits.max_result_tokens?.to_string()),
    },
    Key {
        name: "max-retries",
        expected: "a whole number from 0 to 4294967295",
        examples: "`2`",
        is_valid: |_| true,
        parse: |limits, text| Some(limits.with_max_retries(text.parse().ok()?)),
        write: |limits| Some(limits.max_retries?.to_string()),
    },
];

impl Key {
    /// The limit with this key.
    pub fn named(name: &str) -> Option<&'static Self> {
        KEYS.iter().find(|key| key.name == name)
    }

    /// `limits` with this limit set to `text`, if that is a valid value.
    pub fn read(&self, limits: SkillGovernance, text: &str) -> Option<SkillGovernance> {
        (self.parse)(limits, text).filter(|&limits| (self.is_valid)(limits))
    }
}

/// The key and the value of each limit that is set.
pub fn entries(limits: SkillGovernance) -> impl Iterator<Item = (&'static str, String)> {
    KEYS.iter().filter_map(move |key| Some((key.name, (key.write)(limits)?)))
}

/// Parses a time above zero: seconds, or a number followed by `ms`, `s`, `m` or `h`.
pub fn parse_duration(text: &str) -> Option<Duration> {
    let digits = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let (number, unit) = text.split_at(digits);
    let seconds_per_unit = match unit.trim() {
        "ms" => 0.001,
        "" | "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
        "m" | "min" | "mins" | "minute" | "minutes" => 60.0,
        "h" | "hour" | "hours" => 3600.0,
        _ => return None,
    };
    Duration::try_from_secs_f64(number.parse::<f64>().ok()? * seconds_per_unit)
        .ok()
        .filter(|time| !time.is_zero())
}

/// Exact decimal seconds, as in `2.5s`.
fn write_duration(time: Duration) -> String {
    let seconds = format!("{}.{:09}", time.as_secs(), time.subsec_nanos());
    format!("{}s", seconds.trim_end_matches('0').trim_end_matches('.'))
}
