//! Calls that wait for a person's decision.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::pipeline::EarlyExit;
use super::{Interrupt, Session};
use crate::approval::{Entry, Question, Record};

/// How many calls one session holds at a time.
const MAX_PENDING: usize = 1000;

/// A call that a guardrail holds until [`Session::resolve`] is called with it.
///
/// It serializes as an object with `id`, `tool`, `arguments`, `guardrail` and `reason`, for you to show to a person.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PendingApproval {
    pub(super) id: String,
    pub(super) question: Box<Question>,
    /// Whether it was first held in a version 1 or 2 snapshot, when there was no store to record it.
    pub(super) is_legacy: bool,
}

impl PendingApproval {
    /// The [call's id](crate::ToolCall::id), which stays the same if a further guardrail holds it.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The tool's name.
    pub fn tool(&self) -> &str {
        &self.question.tool
    }

    /// What the tool will be called with.
    pub fn arguments(&self) -> &Value {
        &self.question.arguments
    }

    /// The name of the guardrail that asks. A second one of that name on the same tool is `name#2`.
    ///
    /// To find the approval that a person has decided on in [`Session::pending`], compare this as well as the id.
    pub fn guardrail(&self) -> &str {
        &self.question.guardrail
    }

    /// What the guardrail gave to [`Verdict::ask`](crate::Verdict::ask).
    pub fn reason(&self) -> &str {
        &self.question.reason
    }
}

impl Serialize for PendingApproval {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut approval = serializer.serialize_struct("PendingApproval", 5)?;
        approval.serialize_field("id", self.id())?;
        approval.serialize_field("tool", self.tool())?;
        approval.serialize_field("arguments", self.arguments())?;
        approval.serialize_field("guardrail", self.guardrail())?;
        approval.serialize_field("reason", self.reason())?;
        approval.end()
    }
}

/// What an approval calls the guardrail `name`, which comes after those named `earlier`. Approving one guardrail's
/// question must not answer that of another with the same name.
pub(super) fn distinct_name<'a>(name: &str, earlier: impl Iterator<Item = &'a str>) -> String {
    match earlier.filter(|&other| other == name).count() {
        0 => name.to_owned(),
        namesakes => format!("{name}#{}", namesakes + 1),
    }
}

impl Session {
    /// The calls that wait for approval, the oldest first. Once there are 1,000, a further one is refused.
    pub fn pending(&self) -> Vec<PendingApproval> {
        self.state().progress.pending.clone()
    }

    /// Holds a call for the first time, and gives how the call ends for now.
    pub(super) async fn hold(&self, id: &str, question: Question) -> EarlyExit {
        if self.state().progress.pending.len() >= MAX_PENDING {
            return EarlyExit::Refused(format!(
                "`{}` was not run: it needs approval, and {MAX_PENDING} calls already wait for one; stop, and tell the user",
                question.tool
            ));
        }
        let pending = PendingApproval { id: id.to_owned(), question: Box::new(question), is_legacy: false };
        if let Err(cause) = self.record_of(&pending).append(self.held_entry(id, &pending.question)).await {
            return EarlyExit::store_failed(cause);
        }
        self.state().progress.pending.push(pending.clone());
        EarlyExit::Interrupted(Interrupt::Approval(pending))
    }

    pub(super) fn record_of(&self, pending: &PendingApproval) -> Record<'_> {
        Record::new(self.0.runtime.approval_store(), &pending.id, pending.is_legacy)
    }

    pub(super) fn held_entry(&self, id: &str, question: &Question) -> Entry {
        let conversation = self.state().progress.conversation.get_or_insert_with(|| id.to_owned()).clone();
        Entry::Held { conversation, caller: self.context().caller_id(), question: question.clone() }
    }
}
