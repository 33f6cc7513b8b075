//! Counts the open sessions, and knows whose each is.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use axum::http::HeaderValue;
use subtle::ConstantTimeEq;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::refusal::Refusal;
use crate::lock;

pub(super) struct Seats {
    free: Arc<Semaphore>,
    /// Weak, so that a seat is free as soon as its connection is gone, however that came about.
    by_session: Mutex<HashMap<HeaderValue, Weak<Seat>>>,
}

/// One client's place.
pub(super) struct Seat {
    /// Those that it was taken with. A session's id alone must not be enough to use it.
    credentials: Vec<u8>,
    _permit: OwnedSemaphorePermit,
}

impl Seats {
    pub(super) fn new(count: usize) -> Self {
        Self {
            free: Arc::new(Semaphore::new(count.min(Semaphore::MAX_PERMITS))),
            by_session: Mutex::default(),
        }
    }

    pub(super) fn take(&self, credentials: Vec<u8>) -> Result<Arc<Seat>, Refusal> {
        let permit = Arc::clone(&self.free).try_acquire_owned().map_err(|_| Refusal::Full)?;
        Ok(Arc::new(Seat { credentials, _permit: permit }))
    }

    pub(super) fn find(&self, session: &HeaderValue, credentials: &[u8]) -> Result<Arc<Seat>, Refusal> {
        let seat = lock(&self.by_session).get(session).and_then(Weak::upgrade);
        seat.filter(|seat| seat.credentials.ct_eq(credentials).into()).ok_or(Refusal::NoSession)
    }

    pub(super) fn assign(&self, session: HeaderValue, seat: &Arc<Seat>) {
        let mut by_session = lock(&self.by_session);
        by_session.retain(|_, seat| seat.strong_count() > 0);
        by_session.insert(session, Arc::downgrade(seat));
    }
}
