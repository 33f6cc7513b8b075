//! Runs the program's callbacks so that one which panics or hangs does not take the session with it.

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;
use std::{fmt, thread};

use futures_util::{FutureExt, TryFutureExt};
use tokio::{task, time};

/// How long a guardrail or a predicate may take.
pub(crate) const CALLBACK_TIMEOUT: Duration = Duration::from_secs(10);

/// Why a callback gave no value.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Fault {
    Panicked,
    TimedOut(Duration),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Panicked => f.write_str("panicked"),
            Self::TimedOut(limit) => write!(f, "timed out after {limit:?}"),
        }
    }
}

/// Polls the future that `start` makes in place, since a spawned task would outlive a dropped call.
pub(crate) async fn supervised<F: Future>(
    limit: Option<Duration>,
    start: impl FnOnce() -> F,
) -> Result<F::Output, Fault> {
    let running = async { start().await };
    let outcome = match limit {
        // `map_err` drops the future as the time runs out, so a panic in a destructor is caught too.
        Some(limit) => caught(time::timeout(limit, running).map_err(|_| Fault::TimedOut(limit))).await,
        None => caught(running.map(Ok)).await,
    };
    outcome.unwrap_or(Err(Fault::Panicked))
}

fn caught<F: Future>(future: F) -> impl Future<Output = thread::Result<F::Output>> {
    AssertUnwindSafe(future).catch_unwind()
}

/// Runs a sync function where it cannot block the executor. Dropping the future does not stop it.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let span = tracing::Span::current();
    task::spawn_blocking(move || span.in_scope(work)).await.unwrap_or_else(|error| {
        panic::resume_unwind(error.try_into_panic().unwrap_or_else(|cancelled| Box::new(cancelled)))
    })
}
