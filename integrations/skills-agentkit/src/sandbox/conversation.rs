//! Identifies the conversation that a hosted sandbox belongs to.

use std::fmt;
use std::sync::Arc;

use serde_json::json;
use sha2::{Digest, Sha256};
use skills_runtime::Context;
use tokio::sync::Mutex;

use crate::Error;

/// Says whose session it is. Put one in the session's [`Context`]: each gets a hosted sandbox of its own, and
/// finds the same one again from any replica.
#[derive(Clone)]
pub struct Conversation {
    agent: String,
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

    /// The name of its sandbox.
    pub(super) fn user_session_id(&self) -> String {
        let parts = [self.agent.as_str(), &self.user, &self.id];
        // Parts with `_` are hashed instead of joined, or user `a_b` in conversation `c` would collide with user `a`
        // in `b_c`.
        if self.user.contains('_') || self.id.contains('_') {
            return hex::encode(&Sha256::digest(json!(parts).to_string())[..20]);
        }
        parts.join("_")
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
