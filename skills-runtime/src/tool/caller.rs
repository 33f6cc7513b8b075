//! Who a session is for.

/// Names the user or tenant that a session is for. Put it in the session's [`Context`](crate::Context).
///
/// The session's snapshots can then be resumed only with the same `Caller`, and its events and approvals name it.
///
/// ```
/// # use skills_runtime::{Caller, Context};
/// let context = Context::new().with(Caller::new("acme"));
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Caller(String);

impl Caller {
    /// `id` must be one that no other caller has, such as an OAuth token's issuer and subject.
    pub fn new(id: impl Into<String>) -> Self {
        Self(id.into())
    }

    /// What it was made with.
    pub fn id(&self) -> &str {
        &self.0
    }
}
