//! Tells when a folder has changed and come to rest.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, SystemTime};

use notify::{Config, ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

/// How long the folder must be still.
const REST: Duration = Duration::from_millis(100);

/// How often to look where the path leads. No event tells that a folder has appeared, or a link above it moved.
const GLANCE: Duration = Duration::from_millis(250);

pub(super) struct Signals {
    path: PathBuf,
    /// What `watcher` is on.
    target: Option<Target>,
    watcher: Option<RecommendedWatcher>,
    sender: SyncSender<()>,
    events: Receiver<()>,
    is_pending: bool,
    is_stopped: Arc<AtomicBool>,
}

/// A real path, and when its folder was made.
type Target = (PathBuf, Option<SystemTime>);

/// Ends [`Signals`] when it is dropped.
#[derive(Debug)]
pub(super) struct Stop(Arc<AtomicBool>, SyncSender<()>);

impl Drop for Stop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
        let _ = self.1.try_send(());
    }
}

impl Signals {
    pub(super) fn new(path: &Path) -> io::Result<(Self, Stop)> {
        // One waiting event says as much as a million.
        let (sender, events) = mpsc::sync_channel(1);
        let stop = Stop(Arc::default(), sender.clone());
        let (path, is_stopped) = (path.to_owned(), Arc::clone(&stop.0));
        let mut signals =
            Self { path, target: None, watcher: None, sender, events, is_pending: false, is_stopped };
        signals.arm()?;
        Ok((signals, stop))
    }

    /// Waits for a change and the rest after it, and says whether the next can be seen. `None` once stopped.
    pub(super) fn next_change(&mut self) -> Option<io::Result<()>> {
        while !self.is_pending {
            self.is_pending = self.wait(GLANCE)? || self.locate() != self.target;
        }
        loop {
            while self.wait(REST)? {}
            let target = self.target.take();
            let armed = self.arm();
            // A folder that is new to the watcher may be in the middle of being filled.
            if self.target == target {
                self.is_pending = false;
                return Some(armed);
            }
        }
    }

    /// Whether there has been a change since [`next_change`](Self::next_change) returned.
    pub(super) fn has_pending(&mut self) -> bool {
        self.is_pending = self.events.try_recv().is_ok();
        self.is_pending
    }

    fn wait(&self, time: Duration) -> Option<bool> {
        let has_event = self.events.recv_timeout(time).is_ok();
        (!self.is_stopped.load(Ordering::Relaxed)).then_some(has_event)
    }

    fn locate(&self) -> Option<Target> {
        let real = self.path.canonicalize().ok()?;
        let made = real.metadata().ok()?.created().ok();
        Some((real, made))
    }

    /// Watches afresh, since a watch stays with a folder that has been moved or deleted.
    fn arm(&mut self) -> io::Result<()> {
        self.target = self.locate();
        let Some((real, _)) = &self.target else { return Ok(()) };
        let sender = self.sender.clone();
        // Reading is left out, or each reload would cause the next.
        let config = Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let on_event = move |_| {
            let _ = sender.try_send(());
        };
        let mut watcher = RecommendedWatcher::new(on_event, config).map_err(io::Error::other)?;
        match watcher.watch(real, RecursiveMode::Recursive) {
            Ok(()) => self.watcher = Some(watcher),
            // Something was removed meanwhile, so look again.
            Err(error) if matches!(error.kind, ErrorKind::PathNotFound) => self.target = None,
            Err(error) => return Err(io::Error::other(error)),
        }
        Ok(())
    }
}
