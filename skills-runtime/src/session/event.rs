//! What a program's audit hook is told about each call.

use serde::Serialize;
use serde_json::Value;

use crate::Decision;

/// One step of a call, for [`on_event`](crate::SkillRuntimeBuilder::on_event).
///
/// It serializes as one flat object: these fields, `event` with the kind in lower case, and the kind's fields.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Event {
    /// The [call's id](crate::ToolCall::id).
    pub id: String,
    /// The id of the session's [`Caller`](crate::Caller).
    pub caller: Option<String>,
    /// The name that the model called. There may be no such tool.
    pub tool: String,
    /// The first skill through which the call is made, once that is known.
    pub skill: Option<String>,
    /// As the tool gets them or, in a call that is refused or malformed, as the model sent them.
    pub arguments: Value,
    /// What happened.
    #[serde(flatten)]
    pub kind: EventKind,
}

/// What an [`Event`] tells.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
#[non_exhaustive]
pub enum EventKind {
    /// A guardrail has judged the call.
    #[non_exhaustive]
    Verdict {
        /// The guardrail's name.
        guardrail: String,
        /// `input` or `output`.
        phase: &'static str,
        /// `allow`, `reject`, `replace`, `ask` or `abort`. An `ask` that is approved already does not hold the call.
        verdict: &'static str,
        /// What the verdict was made with.
        message: Option<String>,
    },
    /// [`resolve`](crate::Session::resolve) was given a decision. The outcome that follows says if it had any effect.
    #[non_exhaustive]
    Decision {
        /// The [guardrail](crate::PendingApproval::guardrail) that had asked.
        guardrail: String,
        /// It serializes as `approved`, `by` and `reason`.
        #[serde(flatten)]
        decision: Decision,
    },
    /// The tool is about to run. If no outcome follows, the process died meanwhile.
    Start,
    /// The last event of each [`call`](crate::Session::call) and each [`resolve`](crate::Session::resolve).
    #[non_exhaustive]
    Outcome {
        /// | Outcome | The call |
        /// |---|---|
        /// | `ok`, `error`, `timeout`, `panic` | Ran the tool |
        /// | `malformed`, `refused` | Had bad arguments, or could not be made |
        /// | `rejected`, `aborted` | Was ended by a guardrail, before or after the tool |
        /// | `approval`, `denied` | Is held, or was denied now |
        /// | `repeated` | Was settled already, and gave the same answer again |
        /// | `unknown` | Was started by another `resolve`, which has recorded no answer |
        /// | `unrecorded` | Is unknown to the store, or the store failed |
        /// | `dropped` | Had its future dropped |
        outcome: &'static str,
        /// The text of the answer, or of the interrupt.
        text: String,
    },
}
