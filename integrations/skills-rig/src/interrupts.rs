//! Carries an interrupt from a tool call to the end of the turn.
//!
//! rig discards the results of a whole batch of calls if one of them stops the run, though the others may have
//! changed data. So an interrupted call gets a placeholder result, and the run stops before the next model call.

use std::sync::{Arc, Mutex};

use skills_runtime::{Interrupt, PendingApproval, ToolOutput};

use crate::lock;

/// The result of a call that was cut short, before or after its tool ran.
pub(crate) const CUT_SHORT: &str = "the turn ended before this call was answered; its outcome is unknown, so \
                                    check before you repeat anything that changes data";

/// The interrupt that ends a run. Clones share it.
#[derive(Clone, Default)]
pub(crate) struct Interrupts(Arc<Mutex<Option<Interrupt>>>);

impl Interrupts {
    /// Gives a call's result for the model, and notes any interrupt.
    pub(crate) fn answer(&self, outcome: Result<ToolOutput, Interrupt>) -> ToolOutput {
        match outcome {
            Ok(output) => output,
            Err(Interrupt::Approval(pending)) => {
                let text = placeholder(&pending);
                lock(&self.0).get_or_insert(Interrupt::Approval(pending));
                ToolOutput::error(text)
            }
            // An abort or a store's failure takes priority over an approval. Its message is for the program, and is
            // not shown to the model.
            Err(interrupt) => {
                *lock(&self.0) = Some(interrupt);
                ToolOutput::error(CUT_SHORT)
            }
        }
    }

    pub(crate) fn get(&self) -> Option<Interrupt> {
        lock(&self.0).clone()
    }
}

/// The id ties the call to its approval, so a history and a snapshot are all that a program must store.
pub(crate) fn placeholder(pending: &PendingApproval) -> String {
    format!("this call has not run; it waits for {}, so do not repeat it", mention(pending))
}

/// Stands in for the result while the approval is settled. If that is cut short, the call may still be pending.
pub(crate) fn in_progress(pending: &PendingApproval) -> String {
    format!("{CUT_SHORT} ({})", mention(pending))
}

/// The words that both stand-ins contain, by which they are found in a history.
pub(crate) fn mention(pending: &PendingApproval) -> String {
    format!("the approval {}", pending.id())
}
