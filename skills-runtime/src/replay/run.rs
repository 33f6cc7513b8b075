//! Makes a recording's calls again, and decides which may be made.

use std::collections::BTreeSet;

use super::{Call, Evals, Recorder, Recording};
use crate::runtime::Implementation;
use crate::wording::quoted;
use crate::{Context, SkillRuntime};

/// How the replay of one recording ended.
#[derive(Debug)]
pub enum Replayed {
    /// With whatever the user should know all the same.
    Passed(Vec<String>),
    /// With the diffs, or another reason.
    Failed(String),
    /// It was not run, for this reason.
    Skipped(String),
}

impl Recording {
    /// Of the program's tools, only `tools` run.
    pub async fn replay(
        &self,
        runtime: &SkillRuntime,
        evals: &Evals,
        context: Context,
        tools: &[&str],
    ) -> Replayed {
        if let Some(reason) = self.obstacle(runtime, tools) {
            return Replayed::Skipped(reason);
        }
        // A recording chooses a tool's arguments, and an untrusted skill may not.
        let tools = if evals.skill.is_trusted() { tools } else { &[] };
        let again = match self.repeat(runtime, evals, context, tools).await {
            Ok(again) => again,
            Err(reason) => return Replayed::Failed(reason),
        };
        if let Err(diffs) = self.compare(&again) {
            return Replayed::Failed(diffs);
        }
        let passed_over = self.calls.iter().zip(&again).filter(|(_, again)| again.is_none());
        let passed_over: BTreeSet<_> = passed_over.map(|(call, _)| quoted(&call.tool)).collect();
        let notes = passed_over.iter().map(|tool| format!("without {tool}"));
        let is_old = self.is_older_than(&evals.skill);
        let notes = notes.chain(is_old.then(|| "older than its instructions".to_owned()));
        Replayed::Passed(notes.chain(self.note_on_variation()).collect())
    }

    /// Says so if the text of some answer is not compared, since a replay then proves less.
    pub fn note_on_variation(&self) -> Option<String> {
        let varies = self.calls.iter().any(|call| call.varies);
        varies.then(|| "an answer varies, so its text is not compared".to_owned())
    }

    /// Replays a new recording once, and stops counting what varies.
    ///
    /// # Errors
    /// If an exit code or the name of a file varies too.
    pub async fn settle(mut self, runtime: &SkillRuntime, evals: &Evals) -> Result<Self, String> {
        if self.calls.iter().any(|call| reaches_network(runtime, call)) {
            // What a host has said may be private, and nothing will be compared with it.
            self.calls.iter_mut().for_each(|call| call.answer = None);
            self.uses_network = true;
            return Ok(self);
        }
        let again = self.repeat(runtime, evals, Context::new(), &[]).await?;
        for (call, again) in self.calls.iter_mut().zip(&again) {
            if let Some(again) = again {
                call.allow_variation(again);
            }
        }
        self.compare(&again).map(|()| self)
    }

    /// Why it must not or cannot be replayed against `runtime`.
    fn obstacle(&self, runtime: &SkillRuntime, tools: &[&str]) -> Option<String> {
        if self.uses_network || self.calls.iter().any(|call| reaches_network(runtime, call)) {
            return Some("it runs a script that may reach a host".to_owned());
        }
        if runtime.settings().scripts.as_ref().is_some_and(|scripts| scripts.project.is_some()) {
            return Some("its calls would change the runtime's project".to_owned());
        }
        let has_sandbox = runtime.settings().runner.as_ref().is_some_and(|runner| runner.has_sandbox());
        self.calls.iter().filter(|call| call.is_workspace_tool()).find_map(|call| {
            if is_builtin(runtime, call) {
                (!has_sandbox).then(|| "scripts would run outside the sandbox".to_owned())
            } else {
                (!tools.contains(&call.tool.as_str()))
                    .then(|| format!("the runtime has no {}", quoted(&call.tool)))
            }
        })
    }

    /// The note of each call as it is answered now, or `None` for one that was passed over.
    async fn repeat(
        &self,
        runtime: &SkillRuntime,
        evals: &Evals,
        context: Context,
        tools: &[&str],
    ) -> Result<Vec<Option<Call>>, String> {
        let recorder = Recorder::new(runtime, runtime.session(context).await).await;
        evals.upload(&recorder.session, &self.uploads).await?;
        if evals.skill.is_hidden() {
            recorder.session.activate(evals.skill.name()).await.map_err(|error| error.to_string())?;
        }
        let mut again = Vec::new();
        for call in &self.calls {
            let may_run = is_builtin(runtime, call) || tools.contains(&call.tool.as_str());
            again.push(if may_run { Some(recorder.repeat(call).await) } else { None });
        }
        Ok(again)
    }

    fn compare(&self, again: &[Option<Call>]) -> Result<(), String> {
        let diffs: Vec<_> =
            self.calls.iter().zip(again).filter_map(|(call, again)| call.diff(again.as_ref()?)).collect();
        if diffs.is_empty() { Ok(()) } else { Err(diffs.join("\n\n")) }
    }
}

fn is_builtin(runtime: &SkillRuntime, call: &Call) -> bool {
    runtime
        .registry()
        .tool(&call.tool)
        .is_some_and(|tool| matches!(tool.implementation, Implementation::Builtin(_)))
}

fn reaches_network(runtime: &SkillRuntime, call: &Call) -> bool {
    let (Some(runner), skills) = (&runtime.settings().runner, runtime.skills()) else { return false };
    match (call.tool.as_str(), call.arguments["name"].as_str().and_then(|name| skills.find(name))) {
        ("bash", _) => runner.reaches_network(None),
        ("run_skill_script", Some(skill)) => runner.reaches_network(Some(skill)),
        // The session also finds a skill by other spellings of its name.
        ("run_skill_script", None) => skills.iter().any(|skill| runner.reaches_network(Some(skill))),
        _ => false,
    }
}
