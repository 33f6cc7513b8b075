//! Reloads a folder when it changes.

mod signals;

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::{fmt, io, thread};

use self::signals::{Signals, Stop};
use super::checked::Loaded;
use super::{Diagnostic, LoadError, Loader};
use crate::lock::lock;
use crate::{Resource, Skill, SkillSet};

/// The last good skills of a folder, kept up to date until this is dropped.
///
/// Once the folder has had no change for 100 ms, it is checked and swapped in whole. While a file is written without
/// pause, as a log is, that takes about two seconds. The folder may be deleted and made again, or be a symbolic link
/// that is pointed elsewhere, as in Kubernetes.
///
/// With [`over`](WatchBuilder::over), the folder may be missing, empty or broken at the start, and the built-in skills
/// are then used. Without it, `start` fails unless the folder loads.
///
/// A watch relies on the system's file events. It misses changes that another machine makes to a network folder, and
/// those behind a link that leaves the folder.
///
/// ```
/// # use skills_runtime::{SkillSet, Watch, skills};
/// static BUILT_IN: SkillSet = skills!("skills");
///
/// let watch = Watch::builder("user-skills")
///     .over(&BUILT_IN)
///     .on_error(|error| eprintln!("{error}"))
///     .start()?;
/// assert!(watch.current().find("weather").is_some());
/// # Ok::<(), skills_runtime::WatchError>(())
/// ```
#[derive(Debug)]
#[must_use = "the folder is watched only while this lives"]
pub struct Watch {
    status: Arc<Mutex<Status>>,
    _stop: Stop,
}

#[derive(Debug)]
struct Status {
    skills: SkillSet,
    error: Option<WatchError>,
}

/// Why a folder could not be watched or reloaded.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum WatchError {
    /// The skills did not pass the checks.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The system would not watch the folder, as when its limit on watches is reached.
    #[error("the folder cannot be watched: {0}")]
    System(Arc<io::Error>),
}

impl Watch {
    /// Starts to configure a watch on `folder`.
    pub fn builder(folder: impl Into<PathBuf>) -> WatchBuilder {
        WatchBuilder {
            folder: folder.into(),
            loader: Loader::new(),
            built_in: None,
            on_reload: Box::new(|_, _| ()),
            on_error: Box::new(|_| ()),
        }
    }

    /// The last good set.
    pub fn current(&self) -> SkillSet {
        lock(&self.status).skills.clone()
    }

    /// Why [`current`](Self::current) is not what the folder holds now.
    pub fn error(&self) -> Option<WatchError> {
        lock(&self.status).error.clone()
    }
}

type OnReload = dyn FnMut(&SkillSet, &[Diagnostic]) + Send;

/// Configures a [`Watch`]. Its callbacks run within [`start`](Self::start), then on the watch's own thread.
/// One that panics does not end the watch.
#[must_use]
pub struct WatchBuilder {
    folder: PathBuf,
    loader: Loader,
    built_in: Option<SkillSet>,
    on_reload: Box<OnReload>,
    on_error: Box<dyn FnMut(&WatchError) + Send>,
}

impl WatchBuilder {
    /// Checks with the options of `loader`.
    pub fn loader(self, loader: Loader) -> Self {
        Self { loader, ..self }
    }

    /// Lays the folder over `built_in`. It may then be empty or missing, and be broken from the start.
    pub fn over(self, built_in: &SkillSet) -> Self {
        Self { built_in: Some(built_in.clone()), ..self }
    }

    /// Calls `callback` with the first set and each new one, and with its warnings.
    pub fn on_reload(self, callback: impl FnMut(&SkillSet, &[Diagnostic]) + Send + 'static) -> Self {
        Self { on_reload: Box::new(callback), ..self }
    }

    /// Calls `callback` when a change could not be taken in.
    pub fn on_error(self, callback: impl FnMut(&WatchError) + Send + 'static) -> Self {
        Self { on_error: Box::new(callback), ..self }
    }

    /// Loads the folder, and starts to watch it.
    ///
    /// # Errors
    /// If it cannot be watched or, with no built-ins to start from, does not load.
    pub fn start(mut self) -> Result<Watch, WatchError> {
        let (signals, stop) = Signals::new(&self.folder).map_err(system)?;
        let first = self.load();
        let skills = match (&self.built_in, &first) {
            (None, Err(error)) => return Err(error.clone().into()),
            (built_in, _) => built_in.clone().unwrap_or_default(),
        };
        let status = Arc::new(Mutex::new(Status { skills: skills.clone(), error: None }));
        if first.is_err() {
            self.publish(&status, Ok((skills, Vec::new())));
        }
        self.publish(&status, first.clone().map_err(Into::into));

        let watch = Watch { status: Arc::clone(&status), _stop: stop };
        let thread = thread::Builder::new().name("skills-watch".to_owned());
        thread.spawn(move || self.follow(signals, &status, Some(first))).map_err(system)?;
        Ok(watch)
    }

    fn follow(
        mut self,
        mut signals: Signals,
        status: &Mutex<Status>,
        mut last: Option<Result<Loaded, LoadError>>,
    ) {
        let mut previous = None;
        while let Some(watching) = signals.next_change() {
            let outcome = self.load();
            // If the folder changed while it was read, the result may mix two states. It then counts only if the
            // previous reading found the same skills.
            let is_settled =
                !signals.has_pending() || previous.is_some_and(|previous| agree(&previous, &outcome));
            previous = Some(outcome.clone());
            if is_settled && last.as_ref() != Some(&outcome) {
                self.publish(status, outcome.clone().map_err(Into::into));
                last = Some(outcome);
            }
            if let Err(error) = watching {
                self.publish(status, Err(system(error)));
                last = None;
            }
        }
    }

    fn load(&self) -> Result<Loaded, LoadError> {
        let Some(built_in) = &self.built_in else { return self.loader.load(&self.folder) };
        let (skills, warnings) = self.loader.optional().load(&self.folder)?;
        Ok((built_in.overlay(&skills), warnings))
    }

    fn publish(&mut self, status: &Mutex<Status>, outcome: Result<Loaded, WatchError>) {
        match outcome {
            Ok((skills, warnings)) => {
                *lock(status) = Status { skills: skills.clone(), error: None };
                ignore_panic(|| (self.on_reload)(&skills, &warnings));
            }
            Err(error) => {
                lock(status).error = Some(error.clone());
                ignore_panic(|| (self.on_error)(&error));
            }
        }
    }
}

impl fmt::Debug for WatchBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WatchBuilder").field("folder", &self.folder).finish_non_exhaustive()
    }
}

/// Whether two readings have the same `SKILL.md` files and the same names of other files, or the same errors.
fn agree(first: &Result<Loaded, LoadError>, second: &Result<Loaded, LoadError>) -> bool {
    fn outline(skill: &Skill) -> (&str, Vec<&str>) {
        (skill.source(), skill.resources().map(Resource::path).collect())
    }

    match (first, second) {
        (Ok((first, _)), Ok((second, _))) => first.iter().map(outline).eq(second.iter().map(outline)),
        _ => first == second,
    }
}

/// Ignores a callback's panic, which the panic hook has reported. If it ended the thread, reloads would stop.
fn ignore_panic(callback: impl FnOnce()) {
    let _ = panic::catch_unwind(AssertUnwindSafe(callback));
}

fn system(error: io::Error) -> WatchError {
    WatchError::System(Arc::new(error))
}
