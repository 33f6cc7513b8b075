//! The program's own values, carried to its tools.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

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
pub struct Context(Arc<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>);

impl Context {
    /// An empty context.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `value`, in the place of any other of its type.
    #[must_use]
    pub fn with<T: Send + Sync + 'static>(mut self, value: T) -> Self {
        Arc::make_mut(&mut self.0).insert(TypeId::of::<T>(), Arc::new(value));
        self
    }

    #[cfg(feature = "scripts")]
    pub(crate) fn without<T: 'static>(mut self) -> Self {
        Arc::make_mut(&mut self.0).remove(&TypeId::of::<T>());
        self
    }

    /// The value of the type `T`.
    pub fn get<T: 'static>(&self) -> Option<&T> {
        self.0.get(&TypeId::of::<T>())?.downcast_ref()
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").finish_non_exhaustive()
    }
}
