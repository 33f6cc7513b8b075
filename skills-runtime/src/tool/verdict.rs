//! What a guardrail decides.

/// What a [`Guardrail`](crate::Guardrail) decides.
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub struct Verdict(pub(super) Ruling);

/// What a [`Verdict`] holds. It is private so that a new kind of verdict breaks no program.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Ruling {
    Allow,
    Reject(String),
    Replace(String),
    Ask(String),
    Abort(String),
}

impl Ruling {
    /// The name of the [`Verdict`]'s constructor, and what was given to it.
    pub(crate) fn parts(&self) -> (&'static str, Option<&str>) {
        match self {
            Self::Allow => ("allow", None),
            Self::Reject(text) => ("reject", Some(text)),
            Self::Replace(text) => ("replace", Some(text)),
            Self::Ask(text) => ("ask", Some(text)),
            Self::Abort(text) => ("abort", Some(text)),
        }
    }
}

impl Verdict {
    /// Goes on to the next guardrail.
    pub fn allow() -> Self {
        Self(Ruling::Allow)
    }

    /// Ends the call, and answers the model with `message` as an error.
    pub fn reject(message: impl Into<String>) -> Self {
        Self(Ruling::Reject(message.into()))
    }

    /// On output: goes on with `text` in the output's place.
    pub fn replace(text: impl Into<String>) -> Self {
        Self(Ruling::Replace(text.into()))
    }

    /// On input: holds the call, and gives the program [`Interrupt::Approval`](crate::Interrupt::Approval).
    pub fn ask(reason: impl Into<String>) -> Self {
        Self(Ruling::Ask(reason.into()))
    }

    /// Gives [`Interrupt::Aborted`](crate::Interrupt::Aborted) to this call and, until the next run, to every
    /// call whose tool has not started.
    ///
    /// A call that outlasts its own run cannot abort the next.
    pub fn abort(message: impl Into<String>) -> Self {
        Self(Ruling::Abort(message.into()))
    }

    /// Whether this is [`allow`](Self::allow).
    pub fn is_allow(&self) -> bool {
        matches!(self.0, Ruling::Allow)
    }

    /// Whether this is [`reject`](Self::reject).
    pub fn is_reject(&self) -> bool {
        matches!(self.0, Ruling::Reject(_))
    }

    /// Whether this is [`replace`](Self::replace).
    pub fn is_replace(&self) -> bool {
        matches!(self.0, Ruling::Replace(_))
    }

    /// Whether this is [`ask`](Self::ask).
    pub fn is_ask(&self) -> bool {
        matches!(self.0, Ruling::Ask(_))
    }

    /// Whether this is [`abort`](Self::abort).
    pub fn is_abort(&self) -> bool {
        matches!(self.0, Ruling::Abort(_))
    }

    /// The message, text or reason that it was made with. [`allow`](Self::allow) has none.
    pub fn message(&self) -> Option<&str> {
        self.0.parts().1
    }
}
