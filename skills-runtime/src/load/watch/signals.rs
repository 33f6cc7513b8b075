//! Detects changes to a folder, and waits until they have stopped.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant, SystemTime};
use std::{io, mem};

use notify::{Config, ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use skills_format::DiskTree;

/// How long the folder must go without a change before it is read.
const DEBOUNCE: Duration = Duration::from_millis(100);

/// How long to wait for that. A file that is written without pause, such as a log, must not hold up every reload.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// How often the path is resolved again. No event reports that the folder has appeared, or that a link above it has
/// changed.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

pub(super) struct Signals {
    path: PathBuf,
    /// `path`, or all that it names if it is a manifest.
    inputs: Vec<PathBuf>,
    /// What `watcher` watches for each of them.
    targets: Vec<Option<Target>>,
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
        // Events carry no data, so one queued event is enough.
        let (sender, events) = mpsc::sync_channel(1);
        let stop = Stop(Arc::default(), sender.clone());
        let (path, is_stopped) = (path.to_owned(), Arc::clone(&stop.0));
        let mut signals = Self {
            path,
            inputs: Vec::new(),
            targets: Vec::new(),
            watcher: None,
            sender,
            events,
            is_pending: false,
            is_stopped,
        };
        signals.rewatch()?;
        Ok((signals, stop))
    }

    /// Waits until the folder has changed, and then until it is quiet or [`LONGEST_WAIT`] has passed. Gives an error if it
    /// could not be watched again, and `None` once stopped.
    pub(super) fn next_change(&mut self) -> Option<io::Result<()>> {
        while !self.is_pending {
            self.is_pending = self.wait(POLL_INTERVAL)? || self.locate() != self.targets;
        }
        loop {
            let started = Instant::now();
            while self.is_pending && started.elapsed() < LONGEST_WAIT {
                self.is_pending = self.wait(DEBOUNCE)?;
            }
            let targets = mem::take(&mut self.targets);
            let watching = self.rewatch();
            // A newly watched folder may still be being filled, so wait for another quiet period.
            if self.targets == targets {
                return Some(watching);
            }
            self.is_pending = true;
        }
    }

    /// Whether the folder was still changing when [`next_change`](Self::next_change) returned, or has changed since.
    pub(super) fn has_pending(&mut self) -> bool {
        self.is_pending |= self.events.try_recv().is_ok();
        self.is_pending
    }

    fn wait(&self, time: Duration) -> Option<bool> {
        let has_event = self.events.recv_timeout(time).is_ok();
        (!self.is_stopped.load(Ordering::Relaxed)).then_some(has_event)
    }

    fn locate(&self) -> Vec<Option<Target>> {
        let locate = |path: &PathBuf| {
            let real = path.canonicalize().ok()?;
            let made = real.metadata().ok()?.created().ok();
            Some((real, made))
        };
        self.inputs.iter().map(locate).collect()
    }

    /// Starts a new watch, since the old one follows its folder when that is moved or deleted.
    fn rewatch(&mut self) -> io::Result<()> {
        self.inputs = DiskTree::new(&self.path).inputs();
        self.targets = self.locate();
        if self.targets.iter().all(Option::is_none) {
            return Ok(());
        }
        let sender = self.sender.clone();
        // Read events are ignored, or each reload would trigger the next.
        let config = Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let on_event = move |_| {
            let _ = sender.try_send(());
        };
        let mut watcher = RecommendedWatcher::new(on_event, config).map_err(io::Error::other)?;
        for target in &mut self.targets {
            match target.as_ref().map(|(real, _)| watcher.watch(real, RecursiveMode::Recursive)) {
                None | Some(Ok(())) => {}
                // Something was removed meanwhile, so look again.
                Some(Err(error)) if matches!(error.kind, ErrorKind::PathNotFound) => *target = None,
                Some(Err(error)) => return Err(io::Error::other(error)),
            }
        }
        self.watcher = Some(watcher);
        Ok(())
    }
}
