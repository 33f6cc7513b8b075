//! The limits on a tool call.

use std::time::Duration;

/// A skill's limits, which are the defaults for its tools.
///
/// ```
/// # use std::time::Duration;
/// # use skills_runtime::SkillGovernance;
/// const STRICT: SkillGovernance = SkillGovernance::new().with_timeout(Duration::from_secs(10)).with_max_retries(0);
/// assert_eq!(STRICT.max_result_tokens(), None);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct SkillGovernance {
    pub(crate) timeout: Option<Duration>,
    pub(crate) max_result_tokens: Option<u32>,
    pub(crate) max_retries: Option<u32>,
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
}
