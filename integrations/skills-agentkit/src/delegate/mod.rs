//! The mode `skills_sandbox`: the tool `execute_skills`.

mod a2a;
mod task;

use std::num::NonZeroU64;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use skills_runtime::{Context, Tool};
use tokio::time;

use crate::sandbox::{DEFAULT_LIFETIME, Hosted};
use crate::{AgentKit, Conversation, Error};

const DESCRIPTION: &str = "Hand a task to an agent in a sandbox, which has the skills and can run their \
    scripts, and get its final answer. Use it to carry out any skill. That agent does not see this conversation.";

/// A hosted sandbox with an agent of its own, which carries out whole tasks with the skills that it was set up with.
///
/// The session's context must hold a [`Conversation`].
///
/// ```
/// # use skills_agentkit::{AgentKit, SkillsSandbox};
/// # use skills_runtime::{SkillRuntime, SkillSet};
/// # fn run(kit: &AgentKit, skills: &SkillSet) -> Result<(), skills_runtime::BuildError> {
/// let execute_skills = SkillsSandbox::new(kit, "t-example").tool().max_result_tokens(4_000);
/// let runtime = SkillRuntime::builder(skills).tool(execute_skills).build()?;
/// # Ok(()) }
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct SkillsSandbox {
    hosted: Hosted,
    deadline: Duration,
}

// Unknown fields are refused, so that a task never runs without something the model passed, such as `env_vars`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// The whole task: which skill to use, what to do, and all the input that it takes.
    workflow_prompt: String,
    /// The most seconds to wait. Leave it out to wait as long as is allowed.
    timeout: Option<NonZeroU64>,
}

impl SkillsSandbox {
    /// The sandboxes of the service's tool with this id.
    pub fn new(kit: &AgentKit, tool_id: impl Into<String>) -> Self {
        Self { hosted: Hosted { kit: kit.clone(), tool_id: tool_id.into() }, deadline: DEFAULT_LIFETIME }
    }

    /// Sets how long a call may take, starting the sandbox included; 30 minutes by default.
    ///
    /// The model can ask for less, and a timeout on the tool or its skill holds as well.
    pub fn deadline(self, deadline: Duration) -> Self {
        Self { deadline, ..self }
    }

    /// The tool `execute_skills`, to be given limits and guardrails like any other.
    ///
    /// When a call times out or is dropped, the sandbox is asked to cancel its task.
    pub fn tool(self) -> Tool {
        Tool::new("execute_skills", DESCRIPTION, move |context, arguments| {
            self.clone().run(context, arguments)
        })
    }

    async fn run(self, context: Context, arguments: Arguments) -> Result<String, Error> {
        let conversation = Conversation::of(&context)?;
        let asked = arguments.timeout.map_or(Duration::MAX, |seconds| Duration::from_secs(seconds.get()));
        let deadline = self.deadline.min(asked);
        let working = async {
            let endpoint = self.hosted.connect(conversation, self.deadline.max(DEFAULT_LIFETIME)).await?;
            a2a::delegate(endpoint, conversation, &arguments.workflow_prompt).await
        };
        time::timeout(deadline, working).await.map_err(|_| {
            Error::Sandbox(format!("the task did not end within {deadline:?}; {}", a2a::OUTCOME_UNKNOWN))
        })?
    }
}
