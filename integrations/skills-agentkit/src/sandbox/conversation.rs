//! Identifies the conversation that a hosted sandbox belongs to.

use std::fmt;
use std::sync::Arc;

use skills_runtime::Context;
use tokio::sync::Mutex;

use crate::Error;

/// Says whose session it is. Put one in the session's [`Context`]: each gets a hosted sandbox of its own, and
/// finds the same one again from any replica.
#[derive(Clone)]
pub struct Conversation {
    pub(super) agent: String,
    pub(crate) user: String,
    pub(crate) id: String,
    pub(crate) token: Option<String>,
    /// Held while connecting, so that parallel tool calls do not each create a sandbox.
    pub(super) finding: Arc<Mutex<()>>,
}

impl Conversation {
    /// The conversation `id` between `agent` and `user`.
    pub fn new(agent: impl Into<String>, user: impl Into<String>, id: impl Into<String>) -> Self {
        Self { agent: agent.into(), user: user.into(), id: id.into(), token: None, finding: Arc::default() }
    }

    /// Passes the user's own token to the agent in a [`SkillsSandbox`](crate::SkillsSandbox), as the header
    /// `inbound_auth`.
    #[must_use]
    pub fn with_inbound_auth(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    pub(crate) fn of(context: &Context) -> Result<&Self, Error> {
        const MISSING: &str = "a hosted sandbox takes a `Conversation` in the session's context";
        context.get().ok_or_else(|| Error::Config(MISSING.to_owned()))
    }
}

impl fmt::Debug for Conversation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Conversation")
            .field("agent", &self.agent)
            .field("user", &self.user)
            .field("id", &self.id)
            .finish_non_exhaustive()
    }
}
