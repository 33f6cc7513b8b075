//! Runs the program's callbacks so that one which panics or hangs does not take the session with it.

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use futures_util::FutureExt;
use tokio::{task, time};

/// How long a guardrail or a predicate may take.
pub(super) const PATIENCE: Duration = Duration::from_secs(10);

/// Why a callback gave no value.
#[derive(Debug, Clone, Copy)]
pub(super) enum Fault {
    Panicked,
    TimedOut(Duration),
}

/// Polls the future that `start` makes in place, since a spawned task would outlive a dropped call.
pub(super) async fn isolated<F: Future>(
    limit: Option<Duration>,
    start: impl FnOnce() -> F,
) -> Result<F::Output, Fault> {
    let caught = AssertUnwindSafe(async { start().await }).catch_unwind();
    let outcome = match limit {
        Some(limit) => time::timeout(limit, caught).await.map_err(|_| Fault::TimedOut(limit))?,
        None => caught.await,
    };
    outcome.map_err(|_| Fault::Panicked)
}

/// Runs a sync function where it cannot block the executor. Dropping the future does not stop it.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let span = tracing::Span::current();
    task::spawn_blocking(move || span.in_scope(work)).await.unwrap_or_else(|error| {
        panic::resume_unwind(error.try_into_panic().unwrap_or_else(|cancelled| Box::new(cancelled)))
    })
}
