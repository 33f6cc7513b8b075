//! Recordings of the calls that a model made in a test, and their replay with no model.
//!
//! `cargo skills test` records and replays through these types too, so it cannot disagree with a program's test.

mod call;
mod evals;
mod recorder;
mod recording;
mod run;

use std::fmt;
use std::path::Path;

pub use self::call::Call;
pub use self::evals::{Evals, Uploads};
pub use self::recorder::Recorder;
pub use self::recording::Recording;
pub use self::run::Replayed;
use crate::tool::callback::off_thread;
use crate::{Context, SkillRuntime};

impl SkillRuntime {
    /// Replays the recordings that `cargo skills test --record` left in the folder or manifest `skills`.
    ///
    /// Each recording of one of this runtime's skills gets a session with `context`. Of the program's own tools only
    /// those in `tools` run, and only for a trusted skill; calls of the others are passed over. No held call is
    /// approved. A recording is not replayed if its scripts would have no sandbox, or could reach a host.
    ///
    /// ```no_run
    /// # use skills_runtime::{Context, SkillRuntime};
    /// # async fn test(runtime: SkillRuntime) {
    /// runtime.replay("skills", Context::new(), &["forecast"]).await.unwrap();
    /// # }
    /// ```
    ///
    /// # Errors
    /// If an answer has changed, a skill or a recording cannot be read, or nothing was replayed.
    pub async fn replay(
        &self,
        skills: impl AsRef<Path>,
        context: Context,
        tools: &[&str],
    ) -> Result<ReplayReport, ReplayError> {
        let (root, set) = (skills.as_ref().to_owned(), self.skills());
        let all = off_thread(move || Evals::find(&root, &set)).await.map_err(ReplayError)?;
        let (mut report, mut has_failed) = (ReplayReport::default(), false);
        for evals in &all {
            for id in evals.recorded_cases() {
                let file = evals.path(&Evals::recording_file(id));
                let replayed = match evals.recording(id) {
                    Ok(recording) => recording.replay(self, evals, context.clone(), tools).await,
                    Err(reason) => Replayed::Failed(reason),
                };
                let verdict = match replayed {
                    Replayed::Passed(notes) => {
                        report.passed += 1;
                        ["ok".to_owned()].into_iter().chain(notes).collect::<Vec<_>>().join(", ")
                    }
                    Replayed::Skipped(reason) => {
                        report.skipped += 1;
                        format!("not replayed: {reason}")
                    }
                    Replayed::Failed(details) => {
                        has_failed = true;
                        format!("FAILED\n{details}")
                    }
                };
                report.lines.push(format!("{} ... {verdict}", file.display()));
            }
        }
        match (has_failed, report.passed) {
            (true, _) => Err(ReplayError(format!("a replay failed\n{report}"))),
            (false, 0) => Err(ReplayError(format!(
                "nothing in `{}` was replayed; `cargo skills test --record` makes recordings\n{report}",
                skills.as_ref().display()
            ))),
            (false, _) => Ok(report),
        }
    }
}

/// What [`SkillRuntime::replay`] did. It displays as a line for each recording.
#[derive(Debug, Clone, Default)]
pub struct ReplayReport {
    passed: usize,
    skipped: usize,
    lines: Vec<String>,
}

impl ReplayReport {
    /// How many recordings gave their answers again.
    pub fn passed(&self) -> usize {
        self.passed
    }

    /// How many were not replayed.
    pub fn skipped(&self) -> usize {
        self.skipped
    }
}

impl fmt::Display for ReplayReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lines.join("\n"))
    }
}

/// Why [`SkillRuntime::replay`] failed, with a diff of each answer that has changed.
#[derive(Clone, thiserror::Error)]
#[error("{0}")]
pub struct ReplayError(String);

// This is what `unwrap` prints, and a diff must keep its lines.
impl fmt::Debug for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
