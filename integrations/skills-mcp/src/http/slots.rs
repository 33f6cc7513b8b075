//! Limits the number of open sessions, and ties each to its caller.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use axum::http::HeaderValue;
use subtle::ConstantTimeEq;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::refusal::Refusal;
use crate::lock;

pub(super) struct SessionSlots {
    free: Arc<Semaphore>,
    /// Weak, so that a slot is freed as soon as its connection is dropped, for whatever reason.
    by_session: Mutex<HashMap<HeaderValue, Weak<Slot>>>,
}

/// One open session's share of the limit.
pub(super) struct Slot {
    /// Who opened the session. Its id alone must not be enough to use it.
    pub(super) caller: Vec<u8>,
    _permit: OwnedSemaphorePermit,
}

impl SessionSlots {
    pub(super) fn new(count: usize) -> Self {
        Self {
            free: Arc::new(Semaphore::new(count.min(Semaphore::MAX_PERMITS))),
            by_session: Mutex::default(),
        }
    }

    pub(super) fn take(&self, caller: Vec<u8>) -> Result<Arc<Slot>, Refusal> {
        let permit = Arc::clone(&self.free).try_acquire_owned().map_err(|_| Refusal::Full)?;
        Ok(Arc::new(Slot { caller, _permit: permit }))
    }

    pub(super) fn find(&self, session: &HeaderValue, caller: &[u8]) -> Result<Arc<Slot>, Refusal> {
        let slot = lock(&self.by_session).get(session).and_then(Weak::upgrade);
        slot.filter(|slot| slot.caller.ct_eq(caller).into()).ok_or(Refusal::NoSession)
    }

    pub(super) fn assign(&self, session: HeaderValue, slot: &Arc<Slot>) {
        let mut by_session = lock(&self.by_session);
        by_session.retain(|_, slot| slot.strong_count() > 0);
        by_session.insert(session, Arc::downgrade(slot));
    }
}
