//! A person's answer to a held call.

use serde::Serialize;

/// The answer to a [`PendingApproval`](crate::PendingApproval). A `bool` converts to one that names nobody.
///
/// ```
/// # use skills_runtime::Decision;
/// let yes = Decision::approve().by("clerk-7");
/// let no = Decision::deny("the invoice is disputed").by("clerk-7");
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[must_use]
pub struct Decision {
    pub(crate) approved: bool,
    pub(crate) by: Option<String>,
    pub(crate) reason: Option<String>,
}

impl Decision {
    /// Lets the call go on.
    pub fn approve() -> Self {
        true.into()
    }

    /// Ends the call for good. The model is told `reason`.
    pub fn deny(reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..false.into() }
    }

    /// Names who decided, for the store and for events. The model is not told.
    pub fn by(self, decider: impl Into<String>) -> Self {
        Self { by: Some(decider.into()), ..self }
    }

    /// Whether it lets the call go on.
    pub fn is_approved(&self) -> bool {
        self.approved
    }

    /// What was given to [`by`](Self::by).
    pub fn decider(&self) -> Option<&str> {
        self.by.as_deref()
    }

    /// What was given to [`deny`](Self::deny).
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }
}

impl From<bool> for Decision {
    fn from(approved: bool) -> Self {
        Self { approved, by: None, reason: None }
    }
}
