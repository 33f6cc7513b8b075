//! The signals that stop a server.

use std::io;

use tokio::signal::ctrl_c;

#[cfg(unix)]
pub(super) async fn stop() -> io::Result<()> {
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
pub(super) async fn stop() -> io::Result<()> {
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
