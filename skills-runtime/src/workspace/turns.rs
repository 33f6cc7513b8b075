//! Limits how many programs run on this machine at once, so that none fails for want of file descriptors.

use std::sync::LazyLock;

use futures_util::future::OptionFuture;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::Workspace;
use super::local::Lock;

/// A program takes about six. The rest are left for workspaces, clients and the host's own files.
#[cfg(unix)]
const DESCRIPTORS_PER_PROGRAM: u64 = 16;

const MOST_PROGRAMS: usize = 4096;

/// One for the process, since all its runtimes draw on the same descriptors.
static TURNS: LazyLock<Semaphore> = LazyLock::new(|| Semaphore::new(capacity().clamp(1, MOST_PROGRAMS)));

/// The right to run one program or to use the project, until it is dropped.
pub(crate) struct Turn {
    _permit: Option<SemaphorePermit<'static>>,
    _project: Option<Lock>,
}

impl Workspace {
    pub(crate) async fn wait_for_turn(&self) -> Turn {
        let is_local = self.runner().is_ok_and(|runner| runner.is_local());
        let turn = self.wait_for_project().await;
        Turn { _permit: if is_local { TURNS.acquire().await.ok() } else { None }, ..turn }
    }

    /// Waits until no other call works in the project, if there is one.
    pub(crate) async fn wait_for_project(&self) -> Turn {
        let lock = OptionFuture::from(self.project().map(|project| project.lock())).await;
        Turn { _permit: None, _project: lock }
    }
}

#[cfg(unix)]
fn capacity() -> usize {
    let limit = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    limit.and_then(|limit| usize::try_from(limit / DESCRIPTORS_PER_PROGRAM).ok()).unwrap_or(MOST_PROGRAMS)
}

#[cfg(not(unix))]
fn capacity() -> usize {
    MOST_PROGRAMS
}
