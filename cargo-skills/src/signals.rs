//! Ends a command that has sessions in good order when a signal comes.

use std::io;
use std::time::Duration;

use anyhow::Result;
use tokio::signal::ctrl_c;

/// Runs `work` to its end, or gives `None` if a signal stops it first. Either way its workspaces are deleted.
pub(crate) fn run_until_stopped(work: impl Future<Output = Result<()>>) -> Result<Option<()>> {
    let executor = tokio::runtime::Runtime::new()?;
    let result = executor.block_on(async {
        tokio::select! {
            // The handlers are in place before the work starts.
            biased;
            stopped = stop() => stopped.map(|()| None).map_err(Into::into),
            result = work => result.map(Some),
        }
    });
    // This drops the sessions, and waits while their workspaces are deleted. A write to a stuck client may never end.
    executor.shutdown_timeout(Duration::from_mins(1));
    result
}

#[cfg(unix)]
async fn stop() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut terminate = signal(SignalKind::terminate())?;
    let mut hang_up = if ignores_hang_up() { None } else { Some(signal(SignalKind::hangup())?) };
    tokio::select! {
        _ = terminate.recv() => Ok(()),
        Some(()) = async { hang_up.as_mut()?.recv().await } => Ok(()),
        interrupted = ctrl_c() => interrupted,
    }
}

#[cfg(not(unix))]
async fn stop() -> io::Result<()> {
    ctrl_c().await
}

/// As under `nohup`, which a handler would undo. Only Linux tells without `unsafe` code.
#[cfg(unix)]
fn ignores_hang_up() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask & 1 == 1)
}
