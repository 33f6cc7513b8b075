//! Runs tests with a model.

use std::fs;
use std::num::{NonZeroU16, NonZeroU64};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow};
use clap::Args;
use futures_util::FutureExt;
use skills_runtime::__private::{Call, Evals, Recording};
use skills_runtime::{Context, Session, SkillRuntime, SkillSet};

use super::client::{Client, Fatal};
use super::conversation::Conversation;
use super::report::{Report, cut};
use super::result::{Score, TestResult, Trigger, Verdict};
use super::suite::{Case, Query, Suite};
use super::{judge, runtime};
use crate::files;
use crate::output::{self, counted};
use crate::serve::{ScriptArgs, grants};

/// A model may look around before it loads a skill. Past this many turns it is doing the task without one.
const QUERY_TURNS: usize = 5;

/// A new recording is replayed this much later, and a day ahead, so that a time or a date in an answer shows.
/// A ZIP file counts time in steps of two seconds.
const SETTLING_WAIT: Duration = Duration::from_secs(2);
const SETTLING_TIME_ZONE: &str = "XXX-23:59";

#[derive(Debug, Args)]
#[command(next_help_heading = "With a model")]
pub(super) struct ModelArgs {
    /// The model that runs and judges the tests. Its key is the variable `OPENAI_API_KEY`
    #[arg(long, value_name = "NAME")]
    model: Option<String>,

    /// Any server of chat completions, as in `http://localhost:8080/v1` [default: `https://api.openai.com/v1`]
    #[arg(long, value_name = "URL", requires = "model")]
    base_url: Option<String>,

    /// Also run each case without its skill, and show the difference
    #[arg(long, requires = "model")]
    baseline: bool,

    /// Save the calls of each case that passes, for a replay with no model
    #[arg(long, requires = "model")]
    record: bool,

    /// How often to ask each query
    #[arg(long, value_name = "COUNT", default_value = "3", requires = "model")]
    runs: NonZeroU16,

    /// Fail a case that takes more requests
    #[arg(long, value_name = "COUNT", default_value = "20", requires = "model")]
    max_turns: NonZeroU16,

    /// Give up on a request that takes longer
    #[arg(long, value_name = "SECONDS", default_value = "300", requires = "model")]
    request_timeout: NonZeroU64,
}

pub(super) struct Live {
    client: Client,
    runtime: SkillRuntime,
    /// Under `--record`, the runtime in which a new recording is replayed.
    settling: Option<SkillRuntime>,
    has_baseline: bool,
    runs: usize,
    turns: usize,
}

/// One run of a case, with the skill or without it.
struct Attempt {
    score: Score,
    details: String,
    calls: Vec<Call>,
}

impl Live {
    /// `None` if no model is named.
    pub(super) fn new(args: &ModelArgs, set: &SkillSet, scripts: &ScriptArgs) -> Result<Option<Self>> {
        let Some(model) = &args.model else { return Ok(None) };
        let timeout = Duration::from_secs(args.request_timeout.get());
        Ok(Some(Self {
            client: Client::new(model, args.base_url.as_deref(), timeout)?,
            runtime: runtime::build(set, scripts, None)?,
            settling: args
                .record
                .then(|| runtime::build(set, scripts, Some(SETTLING_TIME_ZONE)))
                .transpose()?,
            has_baseline: args.baseline,
            runs: args.runs.get().into(),
            turns: args.max_turns.get().into(),
        }))
    }

    pub(super) async fn run(&self, suites: &[Suite], report: &mut Report) -> Result<()> {
        grants::show(&self.runtime.skills());
        let (mut tests, mut least, mut most) = (Vec::new(), 0, 0);
        for suite in suites {
            for (index, (query, place)) in suite.queries.iter().enumerate() {
                let mut result = suite.result(format!("query-{}", index + 1), place.clone());
                tests.push(async move { ended(self.query(query, &mut result).await, result) }.boxed_local());
                (least, most) = (least + self.runs, most + self.runs * self.turns.min(QUERY_TURNS));
            }
            for case in &suite.cases {
                let mut result = suite.result(format!("case-{}", case.id), case.place.clone());
                tests.push(
                    async move { ended(self.case(suite, case, &mut result).await, result) }.boxed_local(),
                );
                let attempts = 1 + usize::from(self.has_baseline);
                (least, most) = (least + attempts, most + attempts * (self.turns + case.assertions.len()));
            }
        }
        output::note(&format!("this takes {least} to {most} model calls of `{}`", self.client.model));
        report.run(tests).await
    }

    async fn query(&self, query: &Query, result: &mut TestResult) -> Result<()> {
        let skill = &result.skill;
        let trigger =
            result.trigger.insert(Trigger { is_expected: query.should_trigger, ..Trigger::default() });
        let mut last_turns = String::new();
        for _ in 0..self.runs {
            let session = self.runtime.session(Context::new()).await;
            let mut conversation = Conversation::start(&self.runtime, session, &query.query).await;
            conversation
                .run(&self.client, self.turns.min(QUERY_TURNS), |so_far| so_far.has_loaded(skill))
                .await?;
            trigger.runs += 1;
            if conversation.has_loaded(skill) {
                trigger.loaded += 1;
            } else {
                for other in conversation.session().active_skills() {
                    *trigger.instead.entry(other).or_default() += 1;
                }
            }
            if conversation.has_loaded(skill) != query.should_trigger {
                last_turns = summary(&conversation);
            }
        }
        result.notes.push(format!("loaded in {} of {}", trigger.loaded, counted(trigger.runs, "run")));
        result
            .notes
            .extend(trigger.instead.iter().map(|(other, count)| format!("`{other}` instead in {count}")));
        if (2 * trigger.loaded >= trigger.runs) != query.should_trigger {
            let not = if query.should_trigger { "" } else { " not" };
            result.fail(format!("the skill should{not} be loaded for: {}\n{last_turns}", query.query));
        }
        Ok(())
    }

    async fn case(&self, suite: &Suite, case: &Case, result: &mut TestResult) -> Result<()> {
        let (evals, name) = (&suite.evals, suite.evals.skill.name());
        let Attempt { score, details, calls } =
            self.attempt(evals, case, self.runtime.session(Context::new()).await).await?;
        result.with_skill = Some(score);
        if !score.passed {
            result.fail(details);
        } else if self.settling.is_some() && suite.is_vendored() {
            result.notes.push("not recorded: the skill is a vendored copy".to_owned());
        } else if let Some(settling) = &self.settling {
            let recording =
                Recording::new(&evals.skill, &self.client.model, &case.prompt, case.uploads.clone(), calls);
            tokio::time::sleep(SETTLING_WAIT).await;
            let recording = recording.settle(settling, evals).await;
            let recording = recording
                .map_err(|diff| anyhow!("it passed, but is not recorded, since a replay differs:\n{diff}"))?;
            let file = evals.path(&Evals::recording_file(&case.id));
            save(&file, &recording).with_context(|| format!("cannot write `{}`", file.display()))?;
            result.notes.push("recorded".to_owned());
            result.notes.extend(recording.note_on_variation());
        }
        if self.has_baseline {
            let others = self.runtime.skills().filter(|skill| skill.name() != name);
            let session = self.runtime.session_with(Context::new(), &others).await?;
            let score = self.attempt(evals, case, session).await.context("without the skill")?.score;
            result.notes.push(format!("{} without the skill", if score.passed { "passes" } else { "fails" }));
            result.without_skill = Some(score);
        }
        Ok(())
    }

    /// Runs and judges `case`. The skill must be loaded, unless `session` is one without it.
    async fn attempt(&self, evals: &Evals, case: &Case, session: Session) -> Result<Attempt> {
        let skill = session.enabled_skills().find(evals.skill.name()).cloned();
        let mut prompt = case.prompt.clone();
        let uploaded = evals.upload(&session, &case.uploads).await.map_err(anyhow::Error::msg)?;
        if !uploaded.is_empty() {
            prompt = format!("{prompt}\n\nMy files are in the workspace:\n{}", uploaded.join("\n"));
        }
        // The model cannot load a hidden skill. The user invokes it.
        let mut message = prompt.clone();
        if let Some(hidden) = skill.as_ref().filter(|skill| skill.is_hidden()) {
            message = format!("{}\n\n{prompt}", session.activate(hidden.name()).await?);
        }
        let mut conversation = Conversation::start(&self.runtime, session, &message).await;
        conversation.run(&self.client, self.turns, |_| false).await?;

        let mut faults = Vec::new();
        if skill.is_some_and(|skill| !conversation.has_loaded(skill.name())) {
            faults.push("the model did not load the skill".to_owned());
        } else if conversation.answer.is_none() {
            faults.push(format!(
                "the model had no answer after {}; `--max-turns` allows more",
                counted(self.turns, "turn")
            ));
        } else {
            let record = judge::record(&prompt, &conversation).await;
            for assertion in &case.assertions {
                let objection = judge::objection(&self.client, &record, assertion).await?;
                faults.extend(
                    objection.map(|reply| format!("assertion: {assertion}\njudge: {}", cut(&reply, 500))),
                );
            }
        }
        let score = Score { passed: faults.is_empty(), tokens: conversation.tokens };
        let details = format!("{}\n{}", faults.join("\n"), summary(&conversation));
        Ok(Attempt { score, details, calls: conversation.calls })
    }
}

/// An error belongs to the one test, unless it is [`Fatal`].
fn ended(ran: Result<()>, result: TestResult) -> Result<TestResult> {
    match ran {
        Ok(()) => Ok(result),
        Err(error) if error.is::<Fatal>() => Err(error),
        Err(error) if result.verdict == Verdict::Failed => {
            Ok(TestResult { details: format!("{}\n{error:#}", result.details), ..result })
        }
        Err(error) => Ok(TestResult { verdict: Verdict::Error, details: format!("{error:#}"), ..result }),
    }
}

/// What the model did and said, in brief.
fn summary(conversation: &Conversation) -> String {
    let calls = conversation.calls.iter().map(|call| {
        let answer = call.answer.as_deref().unwrap_or_default().join(" ");
        format!("call: {} {} -> {}", call.tool, cut(&call.arguments.to_string(), 200), cut(&answer, 120))
    });
    let answer = conversation.answer.iter().map(|answer| format!("answer: {}", cut(answer, 500)));
    calls.chain(answer).collect::<Vec<_>>().join("\n")
}

fn save(file: &Path, recording: &Recording) -> Result<()> {
    let text = serde_json::to_string_pretty(recording)? + "\n";
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(if file.exists() { files::edit(file, &text) } else { files::create(file, text.as_bytes(), false) }?)
}
