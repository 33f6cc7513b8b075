//! Who an HTTP client is.

/// Names who a request is from. Put it in the context that [`Http::authenticate`](crate::Http::authenticate) gives.
///
/// A session is then tied to this name and not to the credentials that opened it, so it outlasts a refreshed token.
///
/// ```
/// # use skills_mcp::{Caller, Http};
/// # use skills_runtime::Context;
/// # async fn subject_of(_: &[u8]) -> Option<String> { None }
/// let http = Http::new().authenticate(|headers| async move {
///     let subject = subject_of(headers.get("authorization")?.as_bytes()).await?;
///     Some(Context::new().with(Caller::new(subject)))
/// });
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
