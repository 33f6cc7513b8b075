//! Tells a client that its tools or skills have changed.

use std::sync::Arc;

use rmcp::model::{
    PromptListChangedNotification, ResourceListChangedNotification, ServerNotification,
    ToolListChangedNotification,
};
use skills_runtime::ToolSpec;
use tokio::sync::watch;

use crate::Server;
use crate::conversation::Conversation;
use crate::run::RunClock;

/// The tools and skills that one client was last told about. Only its own session is compared, so a change to a skill
/// that is disabled for it is not announced.
pub(crate) struct Announcer {
    conversation: Arc<Conversation>,
    clock: watch::Receiver<RunClock>,
    run: u64,
    tools: Vec<ToolSpec>,
    skills_revision: u64,
    /// What is sent when the skills change: a notification for resources and one for prompts, if they are served.
    on_new_skills: Vec<ServerNotification>,
}

impl Announcer {
    pub(crate) fn new(conversation: Arc<Conversation>, server: &Server) -> Self {
        let (clock, session) = (conversation.clock(), &conversation.session);
        let run = clock.borrow().number;
        let (tools, skills_revision) = (session.tools(), session.skills_revision());
        let resources = server.has_extension.then(|| ResourceListChangedNotification::default().into());
        let prompts = server.has_prompts().then(|| PromptListChangedNotification::default().into());
        let on_new_skills = resources.into_iter().chain(prompts).collect();
        Self { conversation, clock, run, tools, skills_revision, on_new_skills }
    }

    /// Passes each change to `send`, for ever. A send that fails is not tried again: the client has left, or
    /// did not ask for that kind.
    pub(crate) async fn run<F, E>(mut self, send: impl Fn(ServerNotification) -> F)
    where
        F: Future<Output = Result<(), E>>,
    {
        let conversation = Arc::clone(&self.conversation);
        let announce = async {
            while self.clock.changed().await.is_ok() {
                for notification in self.changes() {
                    let _ = send(notification).await;
                }
            }
        };
        tokio::join!(announce, conversation.renew_runs());
    }

    fn changes(&mut self) -> Vec<ServerNotification> {
        let session = &self.conversation.session;
        let run = self.clock.borrow().number;
        let mut changes = Vec::new();
        if update(&mut self.tools, session.tools()) {
            changes.push(ToolListChangedNotification::default().into());
        }
        // The skills cannot change during a run.
        if update(&mut self.run, run) && update(&mut self.skills_revision, session.skills_revision()) {
            changes.extend(self.on_new_skills.iter().cloned());
        }
        changes
    }
}

/// Stores `new`, and says whether it differs.
fn update<T: PartialEq>(known: &mut T, new: T) -> bool {
    let differs = *known != new;
    *known = new;
    differs
}
