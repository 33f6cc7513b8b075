//! Runs tests with no model, from their recordings.

use std::future;

use anyhow::Result;
use futures_util::FutureExt;
use skills_runtime::__private::{Evals, Replayed};
use skills_runtime::{Context, SkillRuntime};

use super::report::Report;
use super::result::TestResult;
use super::suite::{QUERIES_FILE, Suite, place_of};

pub(super) async fn run(runtime: &SkillRuntime, suites: &[Suite], report: &mut Report) -> Result<()> {
    let ignored =
        |result: TestResult, reason: &str| future::ready(Ok(result.ignored(reason.to_owned()))).boxed_local();
    let mut tests = Vec::new();
    for suite in suites {
        if !suite.queries.is_empty() {
            let result = suite.result("queries".to_owned(), place_of(&suite.evals, QUERIES_FILE));
            tests.push(ignored(result, "they need `--model`"));
        }
        let recorded: Vec<_> = suite.evals.recorded_cases().collect();
        tests.extend(recorded.iter().map(|&id| replay(runtime, suite, id).map(Ok).boxed_local()));
        for case in suite.cases.iter().filter(|case| !recorded.contains(&case.id.as_str())) {
            tests
                .push(ignored(suite.result(format!("case-{}", case.id), case.place.clone()), "no recording"));
        }
    }
    report.run(tests).await
}

async fn replay(runtime: &SkillRuntime, suite: &Suite, id: &str) -> TestResult {
    let evals = &suite.evals;
    let mut result = suite.result(format!("case-{id}"), place_of(evals, &Evals::recording_file(id)));
    let recording = match evals.recording(id) {
        Ok(recording) => recording,
        Err(reason) => {
            result.fail(reason);
            return result;
        }
    };
    match recording.replay(runtime, evals, Context::new(), &[]).await {
        Replayed::Passed(notes) => result.notes = notes,
        Replayed::Failed(details) => result.fail(details),
        Replayed::Skipped(reason) => return result.ignored(format!("not replayed: {reason}")),
    }
    match suite.cases.iter().find(|case| case.id == id) {
        None => result.notes.push("its case is gone".to_owned()),
        Some(case)
            if recording.prompt.as_ref().is_some_and(|prompt| *prompt != case.prompt)
                || recording.uploads != case.uploads =>
        {
            result.notes.push("older than its case".to_owned());
        }
        Some(_) => {}
    }
    result
}
