//! What a guardrail decides.

/// What a [`Guardrail`](crate::Guardrail) decides.
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub struct Verdict(pub(super) Decision);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Decision {
    Allow,
    Reject(String),
    Replace(String),
    Ask(String),
    Abort(String),
}

impl Verdict {
    /// Goes on to the next guardrail.
    pub fn allow() -> Self {
        Self(Decision::Allow)
    }

    /// Ends the call, and answers the model with `message` as an error.
    pub fn reject(message: impl Into<String>) -> Self {
        Self(Decision::Reject(message.into()))
    }

    /// On output: goes on with `text` in the output's place.
    pub fn replace(text: impl Into<String>) -> Self {
        Self(Decision::Replace(text.into()))
    }

    /// On input: holds the call, and gives the program [`Interrupt::Approval`](crate::Interrupt::Approval).
    pub fn ask(reason: impl Into<String>) -> Self {
        Self(Decision::Ask(reason.into()))
    }

    /// Gives [`Interrupt::Aborted`](crate::Interrupt::Aborted) to this call and, until the next run, to every
    /// call whose tool has not started.
    pub fn abort(message: impl Into<String>) -> Self {
        Self(Decision::Abort(message.into()))
    }

    /// Whether this is [`allow`](Self::allow).
    pub fn is_allow(&self) -> bool {
        matches!(self.0, Decision::Allow)
    }

    /// Whether this is [`reject`](Self::reject).
    pub fn is_reject(&self) -> bool {
        matches!(self.0, Decision::Reject(_))
    }

    /// Whether this is [`replace`](Self::replace).
    pub fn is_replace(&self) -> bool {
        matches!(self.0, Decision::Replace(_))
    }

    /// Whether this is [`ask`](Self::ask).
    pub fn is_ask(&self) -> bool {
        matches!(self.0, Decision::Ask(_))
    }

    /// Whether this is [`abort`](Self::abort).
    pub fn is_abort(&self) -> bool {
        matches!(self.0, Decision::Abort(_))
    }

    /// The message, text or reason that it was made with. [`allow`](Self::allow) has none.
    pub fn message(&self) -> Option<&str> {
        match &self.0 {
            Decision::Allow => None,
            Decision::Reject(text)
            | Decision::Replace(text)
            | Decision::Ask(text)
            | Decision::Abort(text) => Some(text),
        }
    }
}
