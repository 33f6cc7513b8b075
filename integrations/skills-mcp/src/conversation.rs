//! One client's session, and the start of each new run in it.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::{Arc, Mutex};

use futures_util::FutureExt;
use skills_runtime::{Context, Session, Skill};
use tokio::sync::watch;
use tokio::time;

use crate::run::RunClock;
use crate::transfer::Outputs;
use crate::{Server, lock};

pub(crate) struct Conversation {
    pub(crate) session: Session,
    /// Updated by every request and every new run, which is when the tools can change, so the announcer watches it.
    clock: watch::Sender<RunClock>,
    /// Held while a run is renewed, so that two requests cannot both end the same run.
    renewing: tokio::sync::Mutex<()>,
    /// The skills whose instructions have been sent to the client.
    sent_instructions: Mutex<HashMap<String, Skill>>,
    pub(crate) outputs: Outputs,
}

/// The session, for as long as one request is being answered.
pub(crate) struct Request(Arc<Conversation>);

impl Conversation {
    pub(crate) async fn start(server: &Server, context: Context) -> Arc<Self> {
        let session = server.runtime.session(context).await;
        let mut sent_instructions = HashMap::new();
        for name in session.active_skills() {
            sent_instructions.extend(session.skill(&name).await.map(|skill| (name, skill)));
        }
        Arc::new(Self {
            sent_instructions: Mutex::new(sent_instructions),
            session,
            outputs: Outputs::new(),
            clock: watch::Sender::new(RunClock::new(server.run_limits)),
            renewing: tokio::sync::Mutex::default(),
        })
    }

    pub(crate) fn clock(&self) -> watch::Receiver<RunClock> {
        self.clock.subscribe()
    }

    pub(crate) async fn request(self: &Arc<Self>) -> Request {
        self.renew_if_due().await;
        self.clock.send_modify(RunClock::begin_request);
        Request(Arc::clone(self))
    }

    /// Ends each run when it is due, and never returns. A client does not call a withdrawn tool, so without a timer
    /// it would never learn that the tool is back.
    pub(crate) async fn renew_runs(&self) {
        let mut clock = self.clock();
        loop {
            let due_in = clock.borrow_and_update().due_in();
            tokio::select! {
                () = time::sleep(due_in) => self.renew_if_due().await,
                () = self.session.outdated() => self.renew_if_due().await,
                _ = clock.changed() => {}
            }
        }
    }

    async fn renew_if_due(&self) {
        let _guard = self.renewing.lock().await;
        let is_outdated = self.session.outdated().now_or_never().is_some();
        if is_outdated || self.clock.borrow().is_over() {
            self.session.start_run().await;
            self.clock.send_modify(RunClock::restart);
        }
    }
}

impl Request {
    pub(crate) fn can_load_skills(&self) -> bool {
        self.tools().iter().any(|tool| tool.name() == "load_skill")
    }

    /// Notes that the client is given the instructions of `skill`, and says whether they are new to it.
    pub(crate) fn mark_instructions_sent(&self, skill: &Skill) -> bool {
        let earlier = lock(&self.0.sent_instructions).insert(skill.name().to_owned(), skill.clone());
        earlier.is_none_or(|earlier| earlier.instructions() != skill.instructions())
    }

    /// After a skill has been unloaded, its instructions must be sent again when it is next used.
    pub(crate) fn forget_inactive_skills(&self) {
        let active = self.active_skills();
        lock(&self.0.sent_instructions).retain(|name, _| active.contains(name));
    }
}

impl Deref for Request {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.0.session
    }
}

impl Drop for Request {
    fn drop(&mut self) {
        self.0.clock.send_modify(RunClock::end_request);
    }
}
