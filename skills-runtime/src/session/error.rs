//! What a session tells the program, as opposed to the model.

use super::PendingApproval;

/// A call that has no answer for the model, because the program must step in.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Interrupt {
    /// A guardrail asked for approval. [`Session::resolve`](crate::Session::resolve) gives the answer.
    #[error("the call of `{}` needs approval: {}", .0.tool(), .0.reason())]
    Approval(PendingApproval),
    /// A guardrail ended the run, with this message.
    #[error("a guardrail ended the run: {0}")]
    Aborted(String),
}
