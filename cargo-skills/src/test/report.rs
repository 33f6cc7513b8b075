//! Runs tests side by side, and prints their results as `cargo test` does.

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use futures_util::future::LocalBoxFuture;
use futures_util::{StreamExt, stream};
use serde_json::json;
use skills_format::printable;

use super::rates::Rates;
use super::result::{TestResult, Verdict};
use crate::Rejected;
use crate::check::{Format, github};
use crate::output::{self, counted};

pub(super) struct Report {
    format: Format,
    jobs: NonZeroUsize,
    results: Vec<TestResult>,
}

impl Report {
    pub(super) fn new(format: Format, jobs: NonZeroUsize) -> Self {
        Self { format, jobs, results: Vec::new() }
    }

    /// Prints a line for each test as it ends. An error stops them all.
    pub(super) async fn run(&mut self, tests: Vec<LocalBoxFuture<'_, Result<TestResult>>>) -> Result<()> {
        if tests.is_empty() {
            output::note("no skill has an `evals/evals.json` or an `evals/eval_queries.json` with a test");
        }
        self.say(&format!("running {}", counted(tests.len(), "test")))?;
        let mut running = stream::iter(tests).buffer_unordered(self.jobs.get());
        while let Some(result) = running.next().await.transpose()? {
            let verdict = match result.verdict {
                Verdict::Passed => "ok",
                Verdict::Failed => "FAILED",
                Verdict::Error => "ERROR",
                Verdict::Ignored => "ignored",
            };
            let words: Vec<_> =
                [verdict].into_iter().chain(result.notes.iter().map(String::as_str)).collect();
            self.say(&format!("test {} ... {}", result.title(), words.join(", ")))?;
            self.results.push(result);
        }
        Ok(())
    }

    /// Ends a run that could not start, with a diagnostic for each file that is malformed.
    pub(super) fn malformed(self, flaws: Vec<TestResult>) -> Result<()> {
        for flaw in &flaws {
            self.say(&format!("error: {}\n --> {}", flaw.details, flaw.place))?;
        }
        Self { results: flaws, ..self }.finish_for_programs()
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.results.sort_by(|a, b| (&a.skill, &a.place).cmp(&(&b.skill, &b.place)));
        let mut parts = vec![String::new()];
        for result in self.bad() {
            parts.push(format!(
                "---- {} ({}) ----\n{}\n",
                result.title(),
                result.place,
                result.details.trim_end()
            ));
        }
        parts.extend(self.rates().iter().map(Rates::to_string));
        parts.push(format!(
            "test result: {}. {} passed; {} failed; {}; {} ignored",
            if self.bad().next().is_some() { "FAILED" } else { "ok" },
            self.count(Verdict::Passed),
            self.count(Verdict::Failed),
            counted(self.count(Verdict::Error), "error"),
            self.count(Verdict::Ignored),
        ));
        self.say(&parts.join("\n"))?;
        self.finish_for_programs()
    }

    fn finish_for_programs(&self) -> Result<()> {
        match self.format {
            Format::Human => {}
            Format::Github => self.bad().try_for_each(|result| output::answer(&annotation(result)))?,
            Format::Json => output::json(&json!({"tests": self.results, "rates": self.rates()}))?,
        }
        ensure!(self.bad().next().is_none(), Rejected::SILENT);
        Ok(())
    }

    /// Prints `text` for people. Under `--format json` that is on stderr.
    fn say(&self, text: &str) -> Result<()> {
        let text = text.split('\n').map(printable).collect::<Vec<_>>().join("\n");
        match self.format {
            Format::Human => output::answer(&text),
            // A script's output or a model's answer must not pass for a workflow command, in the old syntax or the new.
            Format::Github => {
                let lines = text.split('\n').map(|line| {
                    if line.trim_start().starts_with("::") { format!("| {line}") } else { line.to_owned() }
                });
                output::answer(&lines.collect::<Vec<_>>().join("\n").replace("##[", "## ["))
            }
            Format::Json => {
                output::progress(&text);
                Ok(())
            }
        }
    }

    fn bad(&self) -> impl Iterator<Item = &TestResult> {
        self.results.iter().filter(|result| result.is_bad())
    }

    fn count(&self, verdict: Verdict) -> usize {
        self.results.iter().filter(|result| result.verdict == verdict).count()
    }

    fn rates(&self) -> Vec<Rates<'_>> {
        self.results.chunk_by(|a, b| a.skill == b.skill).filter_map(Rates::of).collect()
    }
}

fn annotation(result: &TestResult) -> String {
    let (file, title) = (github::property(&result.place.path), github::property(&result.title()));
    let line = result.place.line.map(|line| format!(",line={line}")).unwrap_or_default();
    format!("::error file={file}{line},title={title}::{}", github::data(&result.details))
}

/// The first `chars` of `text`, with a mark if there were more.
pub(super) fn cut(text: &str, chars: usize) -> String {
    text.char_indices()
        .nth(chars)
        .map_or_else(|| text.to_owned(), |(end, _)| format!("{} [cut]", &text[..end]))
}
