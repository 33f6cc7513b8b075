//! Holds a sandboxed call to its limits, by measuring it while it runs.
//!
//! The kernel's own limits will not do. Most servers may not make a cgroup, and an rlimit counts one process, does
//! not hold for root, or stops a browser from starting.

#[cfg(target_os = "linux")]
mod processes;

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::select;
use tokio::time;

use super::storage::{Size, Storage};
use crate::tool::callback::off_thread;
use crate::workspace::limits::{Exceeded, Limits};

const INTERVAL: Duration = Duration::from_millis(50);

/// The pause after a slow measurement is this many times as long, so that measuring takes a small share of a core.
const PAUSE_FACTOR: u32 = 4;

#[derive(Clone)]
pub(super) struct Watch {
    limits: Limits,
    size: Arc<Size>,
    /// The disk limit or, if the workspace was already over it, its size then. So a call can tidy a full one.
    disk_ceiling: u64,
}

/// Fails unless this system shows which processes a call has.
pub(super) fn probe() -> Result<(), String> {
    const CHILDREN: &str = "/proc/thread-self/children";
    std::fs::read(CHILDREN).map(drop).map_err(|error| format!("the limits take `{CHILDREN}`: {error}"))
}

impl Watch {
    /// `None` without a sandbox. It may have to measure the workspace.
    pub(super) fn new(storage: &Storage) -> Option<Self> {
        let (limits, size) = (storage.layout.limits?, Arc::clone(&storage.size));
        let disk_ceiling =
            if size.known() > limits.disk { limits.disk.max(size.measure()) } else { limits.disk };
        Some(Self { limits, size, disk_ceiling })
    }

    pub(super) fn started_full(&self) -> bool {
        self.disk_ceiling > self.limits.disk
    }

    /// Waits until the processes below `leader` have gone over a limit.
    pub(super) async fn until_exceeded(&self, leader: u32) -> Exceeded {
        // Apart, so that a workspace with many files does not delay the look at memory.
        let processes = pin!(self.repeat(move |watch| watch.check_processes(leader)));
        let disk = pin!(self.repeat(|watch| watch.disk_if(watch.size.measure() > watch.disk_ceiling)));
        select(processes, disk).await.factor_first().0
    }

    /// Whether a program that has ended filled the workspace, or failed in a full one.
    pub(super) fn check_disk_after(&self, exit_code: i32) -> Option<Exceeded> {
        let size = self.size.measure();
        self.disk_if(size > self.disk_ceiling || (exit_code != 0 && self.started_full()))
    }

    async fn repeat(&self, check: impl Fn(&Self) -> Option<Exceeded> + Copy + Send + 'static) -> Exceeded {
        let mut pause = INTERVAL;
        loop {
            time::sleep(pause).await;
            let watch = self.clone();
            let timed = move || {
                let start = Instant::now();
                (check(&watch), start.elapsed())
            };
            match off_thread(timed).await {
                (Some(exceeded), _) => return exceeded,
                (None, taken) => pause = INTERVAL.max(taken * PAUSE_FACTOR),
            }
        }
    }

    #[cfg(target_os = "linux")]
    fn check_processes(&self, leader: u32) -> Option<Exceeded> {
        let Limits { memory, processes, .. } = self.limits;
        let Some(call) = processes::Processes::below(leader, processes) else {
            return Some(Exceeded::Processes(processes));
        };
        let files = call.unlisted_files(&self.size.top);
        if call.use_more_memory_than(memory, files.in_memory) {
            return Some(Exceeded::Memory(memory));
        }
        self.disk_if(files.on_disk > 0 && self.size.exceeds(self.disk_ceiling, files.on_disk))
    }

    #[cfg(not(target_os = "linux"))]
    #[expect(clippy::unused_self, reason = "it stands in for the method above")]
    fn check_processes(&self, _leader: u32) -> Option<Exceeded> {
        unreachable!("only Linux has a sandbox")
    }

    fn disk_if(&self, is_exceeded: bool) -> Option<Exceeded> {
        is_exceeded.then_some(Exceeded::Disk(self.limits.disk))
    }
}
