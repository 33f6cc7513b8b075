//! Decides whether a skill is enabled for a session.

use std::fmt;
use std::sync::Arc;

use futures_util::future::{self, BoxFuture};

use super::Context;
use super::callback::{CALLBACK_TIMEOUT, supervised};

/// A test of a session's context. It is `pub` only because a `Binding` holds one.
#[derive(Clone)]
pub struct Predicate(Arc<dyn Fn(Context) -> BoxFuture<'static, bool> + Send + Sync>);

impl Predicate {
    pub(crate) fn new(test: impl Fn(&Context) -> bool + Send + Sync + 'static) -> Self {
        Self::new_async(move |context| future::ready(test(&context)))
    }

    pub(crate) fn new_async<F>(test: impl Fn(Context) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = bool> + Send + 'static,
    {
        Self(Arc::new(move |context| Box::pin(test(context))))
    }

    /// False if the predicate panics or times out.
    pub(crate) async fn holds(&self, skill: &str, context: &Context) -> bool {
        supervised(Some(CALLBACK_TIMEOUT), || (self.0)(context.clone())).await.unwrap_or_else(|fault| {
            tracing::warn!(skill, ?fault, "an `enabled` predicate failed, so the skill is disabled");
            false
        })
    }

    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl fmt::Debug for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Predicate")
    }
}
