//! Decides whether a skill is enabled for a session.

use std::fmt;
use std::sync::Arc;

use futures_util::future::{self, BoxFuture};

use super::Context;
use super::isolate::{PATIENCE, isolated};

#[derive(Clone)]
pub(crate) struct Predicate(Arc<dyn Fn(Context) -> BoxFuture<'static, bool> + Send + Sync>);

impl Predicate {
    pub(super) fn new(test: impl Fn(&Context) -> bool + Send + Sync + 'static) -> Self {
        Self::new_async(move |context| future::ready(test(&context)))
    }

    pub(super) fn new_async<F>(test: impl Fn(Context) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = bool> + Send + 'static,
    {
        Self(Arc::new(move |context| Box::pin(test(context))))
    }

    /// One that panics or hangs has not said yes.
    pub(super) async fn holds(&self, skill: &str, context: &Context) -> bool {
        isolated(Some(PATIENCE), || (self.0)(context.clone())).await.unwrap_or_else(|fault| {
            tracing::warn!(skill, ?fault, "an `enabled` predicate failed, so the skill is disabled");
            false
        })
    }

    pub(super) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl fmt::Debug for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Predicate")
    }
}
