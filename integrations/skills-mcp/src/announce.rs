//! Tells a client that its tools or skills have changed.

use std::sync::Arc;

use rmcp::model::{ResourceListChangedNotification, ServerNotification, ToolListChangedNotification};
use skills_runtime::{SkillSet, ToolSpec};
use tokio::sync::watch;

use crate::conversation::Conversation;
use crate::run::RunClock;

/// The tools and skills that one client was last told about. Only its own session is compared, so a change to a skill
/// that is disabled for it is not announced.
pub(crate) struct Announcer {
    conversation: Arc<Conversation>,
    clock: watch::Receiver<RunClock>,
    run: u64,
    tools: Vec<ToolSpec>,
    /// `None` if skills are not served as resources.
    skills: Option<SkillSet>,
}

impl Announcer {
    pub(crate) fn new(conversation: Arc<Conversation>, has_resources: bool) -> Self {
        let (clock, session) = (conversation.clock(), conversation.session());
        let run = clock.borrow().number();
        let (tools, skills) = (session.tools(), has_resources.then(|| session.skills()));
        Self { conversation, clock, run, tools, skills }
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
        let session = self.conversation.session();
        let run = self.clock.borrow().number();
        let mut changes = Vec::new();
        if update(&mut self.tools, session.tools()) {
            changes.push(ToolListChangedNotification::default().into());
        }
        // Skills are compared only when a new run starts: they cannot change during one, and a large set is slow to
        // compare.
        if update(&mut self.run, run)
            && let Some(skills) = &mut self.skills
            && update(skills, session.skills())
        {
            changes.push(ResourceListChangedNotification::default().into());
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
