//! The limits on a tool call. A new limit is a field here, and a row of [`KEYS`].

mod keys;

use std::time::Duration;

pub use self::keys::{KEYS, Key, entries, parse_duration};

/// A skill's limits, which are the defaults for its tools.
///
/// ```
/// # use std::time::Duration;
/// # use skills_format::governance::SkillGovernance;
/// const STRICT: SkillGovernance = SkillGovernance::new().with_timeout(Duration::from_secs(10)).with_max_retries(0);
/// assert_eq!(STRICT.max_result_tokens(), None);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct SkillGovernance {
    timeout: Option<Duration>,
    max_result_tokens: Option<u32>,
    max_retries: Option<u32>,
}

impl SkillGovernance {
    /// No limits.
    pub const fn new() -> Self {
        Self { timeout: None, max_result_tokens: None, max_retries: None }
    }

    /// How long a call may run.
    pub const fn timeout(&self) -> Option<Duration> {
        self.timeout
    }

    /// How much of a result reaches the model.
    pub const fn max_result_tokens(&self) -> Option<u32> {
        self.max_result_tokens
    }

    /// How many failures of a tool the model may try again after, in one run. Nothing is retried for it.
    pub const fn max_retries(&self) -> Option<u32> {
        self.max_retries
    }

    /// Sets [`timeout`](Self::timeout).
    #[must_use]
    pub const fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Sets [`max_result_tokens`](Self::max_result_tokens).
    #[must_use]
    pub const fn with_max_result_tokens(self, tokens: u32) -> Self {
        Self { max_result_tokens: Some(tokens), ..self }
    }

    /// Sets [`max_retries`](Self::max_retries).
    #[must_use]
    pub const fn with_max_retries(self, retries: u32) -> Self {
        Self { max_retries: Some(retries), ..self }
    }

    /// The lower of each limit.
    #[doc(hidden)]
    #[must_use]
    pub fn strictest(self, other: Self) -> Self {
        fn least<T: Ord>(a: Option<T>, b: Option<T>) -> Option<T> {
            a.into_iter().chain(b).min()
        }

        Self {
            timeout: least(self.timeout, other.timeout),
            max_result_tokens: least(self.max_result_tokens, other.max_result_tokens),
            max_retries: least(self.max_retries, other.max_retries),
        }
    }

    /// Each limit that is set here, and the others from `fallback`.
    #[doc(hidden)]
    #[must_use]
    pub fn or(self, fallback: Self) -> Self {
        Self {
            timeout: self.timeout.or(fallback.timeout),
            max_result_tokens: self.max_result_tokens.or(fallback.max_result_tokens),
            max_retries: self.max_retries.or(fallback.max_retries),
        }
    }
}
