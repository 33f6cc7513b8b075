//! Why scripts cannot be run as they are configured.

#[derive(Debug)]
pub(crate) enum SetupError {
    /// This system cannot enforce the sandbox.
    SandboxUnavailable(String),
    /// A setting cannot be used.
    Invalid(String),
}
