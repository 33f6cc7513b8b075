//! Calls that wait for a person's decision.

use std::borrow::Borrow;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use uuid::Uuid;

use super::pipeline::EarlyExit;
use super::{Interrupt, Session, trace};
use crate::{Guardrail, ToolCall, ToolOutput};

/// How many calls one session holds at a time.
const MAX_PENDING: usize = 1000;

/// A call that a guardrail holds until [`Session::resolve`] is called with it.
///
/// It serializes as an object with `id`, `tool`, `arguments` and `reason`, for you to show to a person.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PendingApproval(Box<PendingCall>);

/// Part of the stored form of a session.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PendingCall {
    pub(super) id: String,
    tool: String,
    arguments: Value,
    reason: String,
    /// The input guardrails that have already run. By name, since a deployment may change the chain meanwhile.
    passed: Vec<String>,
}

impl PendingApproval {
    /// A random id, by which to find this again in [`Session::pending`].
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// The tool's name.
    pub fn tool(&self) -> &str {
        &self.0.tool
    }

    /// What the tool will be called with.
    pub fn arguments(&self) -> &Value {
        &self.0.arguments
    }

    /// What the guardrail gave to [`Verdict::ask`](crate::Verdict::ask).
    pub fn reason(&self) -> &str {
        &self.0.reason
    }
}

impl Serialize for PendingApproval {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut approval = serializer.serialize_struct("PendingApproval", 4)?;
        approval.serialize_field("id", self.id())?;
        approval.serialize_field("tool", self.tool())?;
        approval.serialize_field("arguments", self.arguments())?;
        approval.serialize_field("reason", self.reason())?;
        approval.end()
    }
}

impl Session {
    /// The calls that wait for approval, the oldest first. Once there are 1,000, a further one is refused.
    pub fn pending(&self) -> Vec<PendingApproval> {
        self.state().progress.pending.iter().map(|held| PendingApproval(Box::new(held.clone()))).collect()
    }

    /// Settles an approval and gives the answer to its call, which goes on from the next guardrail.
    ///
    /// If the approval is denied, already settled or from another session, no tool runs and the answer is an error.
    ///
    /// # Errors
    /// If a later guardrail also asks for approval, or the run has been aborted. In an aborted run, an approved
    /// call stays pending and a denied one is dropped.
    pub async fn resolve(
        &self,
        pending: impl Borrow<PendingApproval>,
        approved: bool,
    ) -> Result<ToolOutput, Interrupt> {
        let (id, tool) = (pending.borrow().id().to_owned(), pending.borrow().tool().to_owned());
        trace::traced(async {
            let held = self.release(&id, approved).inspect_err(|_| trace::record_tool(self, &tool))?;
            self.govern(&held.tool, held.arguments, &held.passed).await
        })
        .await
    }

    /// Takes the call out under the lock, so that only one caller gets it.
    fn release(&self, id: &str, approved: bool) -> Result<PendingCall, EarlyExit> {
        let progress = &mut self.state().progress;
        let Some(index) = progress.pending.iter().position(|held| held.id == id) else {
            return Err(EarlyExit::Refused(
                "this approval is settled already, or is not of this session".to_owned(),
            ));
        };
        if approved {
            progress.check_running()?;
        }
        let held = progress.pending.remove(index);
        if !approved {
            progress.check_running()?;
            return Err(EarlyExit::Refused(format!("approval was denied, so `{}` was not run", held.tool)));
        }
        Ok(held)
    }

    pub(super) fn hold<'a>(
        &self,
        call: &ToolCall,
        reason: String,
        passed: impl Iterator<Item = &'a Guardrail>,
    ) -> EarlyExit {
        let pending = &mut self.state().progress.pending;
        if pending.len() >= MAX_PENDING {
            return EarlyExit::Refused(format!(
                "`{}` was not run: it needs approval, and {MAX_PENDING} calls already wait for one; stop, and tell the user",
                call.tool()
            ));
        }
        let held = PendingCall {
            id: Uuid::new_v4().to_string(),
            tool: call.tool().to_owned(),
            arguments: call.arguments().clone(),
            reason,
            passed: passed.map(|guardrail| guardrail.name().to_owned()).collect(),
        };
        pending.push(held.clone());
        EarlyExit::Interrupted(Interrupt::Approval(PendingApproval(Box::new(held))))
    }
}
