//! Decides when a run is over. MCP does not mark the user's turns, so this goes by time.

use std::time::Duration;

use tokio::time::Instant;

#[derive(Debug, Clone, Copy)]
pub(crate) struct RunLimits {
    pub(crate) pause: Duration,
    pub(crate) length: Duration,
}

impl Default for RunLimits {
    fn default() -> Self {
        Self { pause: Duration::from_secs(30), length: Duration::from_mins(10) }
    }
}

/// Times one session's runs.
#[derive(Debug)]
pub(crate) struct RunClock {
    limits: RunLimits,
    /// Goes up by one with each run.
    pub(crate) number: u64,
    started: Instant,
    quiet_since: Instant,
    /// The number of requests in progress. The client does not count as quiet while there is one.
    open_requests: usize,
    has_had_request: bool,
}

impl RunClock {
    pub(crate) fn new(limits: RunLimits) -> Self {
        let now = Instant::now();
        Self { limits, number: 0, started: now, quiet_since: now, open_requests: 0, has_had_request: false }
    }

    pub(crate) fn restart(&mut self) {
        *self = Self { number: self.number + 1, open_requests: self.open_requests, ..Self::new(self.limits) };
    }

    pub(crate) fn begin_request(&mut self) {
        self.open_requests += 1;
    }

    pub(crate) fn end_request(&mut self) {
        self.open_requests -= 1;
        self.quiet_since = Instant::now();
        self.has_had_request = true;
    }

    pub(crate) fn is_over(&self) -> bool {
        self.remaining().is_zero()
    }

    /// How long until a timer should end the run. A run that has had no request needs no timer.
    pub(crate) fn due_in(&self) -> Duration {
        if self.has_had_request { self.remaining() } else { Duration::MAX }
    }

    fn remaining(&self) -> Duration {
        let of_length = self.limits.length.saturating_sub(self.started.elapsed());
        if self.open_requests > 0 {
            return of_length;
        }
        of_length.min(self.limits.pause.saturating_sub(self.quiet_since.elapsed()))
    }
}
