//! The program's own values, carried to its tools.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use uuid::Uuid;

use super::Caller;

/// What the program knows about a session, such as its user and the database pool: one value of each type.
///
/// Tools, guardrails and predicates read it, and the model never sees it. Cheap to clone.
///
/// ```
/// # use skills_runtime::Context;
/// struct Tenant(u32);
///
/// let context = Context::new().with(Tenant(7));
/// assert_eq!(context.get::<Tenant>().map(|tenant| tenant.0), Some(7));
/// ```
#[derive(Clone, Default)]
pub struct Context {
    values: Arc<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
    /// Set within a call. The id is made when it is first asked for, since most calls never need one.
    call_id: Option<Arc<OnceLock<String>>>,
}

impl Context {
    /// An empty context.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `value`, in the place of any other of its type.
    #[must_use]
    pub fn with<T: Send + Sync + 'static>(mut self, value: T) -> Self {
        Arc::make_mut(&mut self.values).insert(TypeId::of::<T>(), Arc::new(value));
        self
    }

    #[cfg(feature = "scripts")]
    pub(crate) fn without<T: 'static>(mut self) -> Self {
        Arc::make_mut(&mut self.values).remove(&TypeId::of::<T>());
        self
    }

    /// The value of the type `T`.
    pub fn get<T: 'static>(&self) -> Option<&T> {
        self.values.get(&TypeId::of::<T>())?.downcast_ref()
    }

    /// The id of the call that a tool or a guardrail was given this context for. `None` outside a call.
    ///
    /// It is random, and a held call keeps it on every replica, so it serves as a payment provider's idempotency key.
    pub fn call_id(&self) -> Option<&str> {
        Some(self.call_id.as_ref()?.get_or_init(|| Uuid::new_v4().to_string()))
    }

    /// This context within the call `id`, or else within a new call.
    pub(crate) fn for_call(&self, id: Option<&str>) -> Self {
        let id = id.map_or_else(OnceLock::new, |id| id.to_owned().into());
        Self { values: Arc::clone(&self.values), call_id: Some(Arc::new(id)) }
    }

    pub(super) fn within_call(self) -> Self {
        if self.call_id.is_some() { self } else { self.for_call(None) }
    }

    pub(crate) fn outside_call(self) -> Self {
        Self { call_id: None, ..self }
    }

    pub(crate) fn caller_id(&self) -> Option<String> {
        self.get::<Caller>().map(|caller| caller.id().to_owned())
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").finish_non_exhaustive()
    }
}
