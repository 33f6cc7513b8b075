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
    /// The approval store has no record of the call with this id, so it was not run. It stays pending, and can be
    /// denied.
    #[error(
        "the approval store does not know the call `{0}`, so it was not run: it was pruned, or held under another \
         store. To approve a call after a restart or on another replica, set `approval_store`"
    )]
    UnknownCall(String),
    /// The approval store failed, for this reason, and the tool was not run. A call that was pending still is.
    #[error("the approval store failed, so the call was not run: {0}")]
    StoreFailed(String),
}
