//! Limits the number of open sessions, ties each to its caller, and closes those that clients have abandoned.
//!
//! Many clients never close a session. So an idle one expires, and gives way earlier if its place is needed. One with
//! files that its client has not fetched is given more time, since those go with it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Duration;

use axum::http::HeaderValue;
use rmcp::transport::streamable_http_server::SessionManager;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use subtle::ConstantTimeEq;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{self, Instant};

use super::Http;
use super::accept::WARNING_INTERVAL;
use super::refusal::Refusal;
use crate::conversation::Conversation;
use crate::lock;

/// A session with files to fetch may be idle this many times as long as another.
const PATIENCE_WITH_FILES: u32 = 100;

/// How many of the files that are lost with a session the log names.
const NAMED_FILES: usize = 10;

pub(super) struct SessionSlots {
    free: Arc<Semaphore>,
    /// Weak, so that a slot is freed as soon as its connection is dropped, for whatever reason.
    by_session: Mutex<HashMap<HeaderValue, Weak<Slot>>>,
    sessions: Arc<LocalSessionManager>,
    idle_timeout: Duration,
    next_warning: Mutex<Instant>,
}

/// One open session's share of the limit.
pub(super) struct Slot {
    /// Who opened the session. Its id alone must not be enough to use it.
    pub(super) caller: Vec<u8>,
    pub(super) conversation: OnceLock<Weak<Conversation>>,
    /// Taken when the server closes the session, so that the place is free at once.
    permit: Mutex<Option<OwnedSemaphorePermit>>,
    /// How many requests and streams are open, and when one last ended.
    activity: Mutex<(usize, Instant)>,
}

/// Keeps a slot from being idle, for as long as a request or a stream is open.
pub(super) struct Busy(pub(super) Arc<Slot>);

/// A session that has no open request or stream.
struct Idle {
    id: HeaderValue,
    slot: Arc<Slot>,
    time: Duration,
    unfetched: Vec<String>,
}

impl SessionSlots {
    pub(super) fn new(http: &Http, sessions: Arc<LocalSessionManager>) -> Self {
        Self {
            free: Arc::new(Semaphore::new(http.max_sessions.min(Semaphore::MAX_PERMITS))),
            by_session: Mutex::default(),
            sessions,
            idle_timeout: http.idle_timeout,
            next_warning: Mutex::new(Instant::now()),
        }
    }

    pub(super) fn take(&self, caller: Vec<u8>) -> Result<Busy, Refusal> {
        let permit = Arc::clone(&self.free).try_acquire_owned().ok().or_else(|| self.make_room(&caller));
        let permit = Mutex::new(Some(permit.ok_or(Refusal::Full)?));
        let activity = Mutex::new((0, Instant::now()));
        Ok(Busy::new(Arc::new(Slot { caller, conversation: OnceLock::new(), permit, activity })))
    }

    pub(super) fn find(&self, session: &HeaderValue, caller: &[u8]) -> Result<Busy, Refusal> {
        let by_session = lock(&self.by_session);
        let slot = by_session.get(session).and_then(Weak::upgrade);
        slot.filter(|slot| slot.caller.ct_eq(caller).into()).map(Busy::new).ok_or(Refusal::NoSession)
    }

    pub(super) fn assign(&self, session: HeaderValue, slot: &Arc<Slot>) {
        let mut by_session = lock(&self.by_session);
        by_session.retain(|_, slot| slot.strong_count() > 0);
        by_session.insert(session, Arc::downgrade(slot));
    }

    /// Closes each session that has been idle for too long. Never returns.
    pub(super) async fn expire(&self) {
        loop {
            time::sleep((self.idle_timeout / 10).max(Duration::from_millis(10))).await;
            let mut by_session = lock(&self.by_session);
            for idle in idle_sessions(&by_session) {
                let patience = if idle.unfetched.is_empty() { 1 } else { PATIENCE_WITH_FILES };
                if idle.time >= self.idle_timeout.saturating_mul(patience) {
                    self.close(&mut by_session, idle);
                }
            }
        }
    }

    /// Closes the idle session that is least likely to be missed, and returns its permit.
    fn make_room(&self, caller: &[u8]) -> Option<OwnedSemaphorePermit> {
        let mut by_session = lock(&self.by_session);
        let mut idle = idle_sessions(&by_session);
        idle.retain(|idle| idle.unfetched.is_empty() || idle.time >= self.idle_timeout);
        // The caller's own go first, so that one client cannot push out all the others.
        let chosen =
            idle.into_iter().max_by_key(|it| (it.unfetched.is_empty(), it.slot.caller == caller, it.time));
        let mut next_warning = lock(&self.next_warning);
        if Instant::now() >= *next_warning {
            let outcome =
                if chosen.is_some() { "idle ones are closed early" } else { "new ones are refused" };
            tracing::warn!("as many sessions are open as `max_sessions` allows, so {outcome}");
            *next_warning = Instant::now() + WARNING_INTERVAL;
        }
        self.close(&mut by_session, chosen?)
    }

    fn close(
        &self,
        by_session: &mut HashMap<HeaderValue, Weak<Slot>>,
        idle: Idle,
    ) -> Option<OwnedSemaphorePermit> {
        let Idle { id, slot, time, unfetched } = idle;
        if !unfetched.is_empty() {
            let (count, files) = (unfetched.len(), &unfetched[..unfetched.len().min(NAMED_FILES)]);
            tracing::warn!(count, ?files, idle = ?time, "a session is closed with files that its client never fetched");
        }
        by_session.remove(&id);
        let (sessions, id) = (Arc::clone(&self.sessions), String::from_utf8_lossy(id.as_bytes()).into());
        tokio::spawn(async move { sessions.close_session(&id).await });
        lock(&slot.permit).take()
    }
}

fn idle_sessions(by_session: &HashMap<HeaderValue, Weak<Slot>>) -> Vec<Idle> {
    let idle = |(id, slot): (&HeaderValue, &Weak<Slot>)| {
        let slot = slot.upgrade()?;
        let (open, since) = *lock(&slot.activity);
        let conversation = slot.conversation.get().and_then(Weak::upgrade);
        let unfetched = conversation.map(|it| it.outputs.unfetched()).unwrap_or_default();
        (open == 0).then(|| Idle { id: id.clone(), slot, time: since.elapsed(), unfetched })
    };
    by_session.iter().filter_map(idle).collect()
}

impl Busy {
    fn new(slot: Arc<Slot>) -> Self {
        lock(&slot.activity).0 += 1;
        Self(slot)
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        let mut activity = lock(&self.0.activity);
        *activity = (activity.0 - 1, Instant::now());
    }
}
