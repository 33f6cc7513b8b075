//! Shows the model the skills that best match the user's message.

use rig_core::message::{Message, UserContent};
use skills_runtime::Session;

use crate::{SkillAgent, history};

impl SkillAgent {
    /// Puts [`Session::catalog_for`], in at most `tokens` tokens, after the user's latest message. Off by default.
    ///
    /// The block is added to each request and never to the history, so the model sees one at a time. The runtime
    /// needs discovery on, for the model to load what it is shown.
    #[must_use]
    pub fn with_request_catalog(mut self, tokens: usize) -> Self {
        self.catalog_tokens = Some(tokens);
        self
    }
}

/// Adds the catalogue to the last thing that the user said in `messages`.
///
/// Within a turn that is the same message and the same block each time, so a provider's prompt cache holds.
pub(crate) async fn attach(session: &Session, tokens: usize, messages: &mut [Message]) {
    let is_users = |message: &&mut Message| {
        matches!(message, Message::User { .. }) && !history::is_tool_results(message)
    };
    let Some(Message::User { content }) = messages.iter_mut().rfind(is_users) else { return };
    let texts = content.iter().filter_map(|part| match part {
        UserContent::Text(text) => Some(text.text.as_str()),
        _ => None,
    });
    let request = texts.collect::<Vec<_>>().join("\n");
    let catalog = session.catalog_for(&request, tokens).await;
    if !catalog.text().is_empty() {
        content.push(UserContent::text(catalog.text()));
    }
}
