//! The billing skill's tools, over a ledger in memory.

use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;
use skills_runtime::{Context, tool};

use crate::guardrails::needs_approval;

/// Stands for the shop's database. Tools find it in the session's context, and the model never sees it.
#[derive(Clone)]
pub(crate) struct Ledger(Arc<Mutex<Vec<Invoice>>>);

#[derive(Clone, Serialize)]
pub(crate) struct Invoice {
    number: u32,
    item: &'static str,
    /// With its unit, since a small model reads `"cents": 1200` as 1,200 dollars.
    total: &'static str,
    status: Status,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Paid,
    Refunded,
}

impl Ledger {
    pub(crate) fn sample() -> Self {
        Self(Arc::new(Mutex::new(vec![
            Invoice { number: 1041, item: "Team plan, March", total: "49.00 USD", status: Status::Paid },
            Invoice { number: 1042, item: "Extra storage", total: "12.00 USD", status: Status::Paid },
        ])))
    }
}

/// Look up an invoice by its number.
#[tool]
pub(crate) fn lookup_invoice(context: &Context, number: u32) -> Result<Invoice, String> {
    with_invoice(context, number, |invoice| Ok(invoice.clone()))
}

/// Refund a paid invoice in full.
// This guardrail is set in code, so no edit of a SKILL.md can lift it.
#[tool(guardrails = [needs_approval])]
pub(crate) fn issue_refund(
    context: &Context,
    /// The invoice's number.
    number: u32,
    /// Why the customer wants it, in a few words.
    reason: &str,
) -> Result<String, String> {
    with_invoice(context, number, |invoice| {
        if invoice.status == Status::Refunded {
            return Err(format!("invoice {number} is refunded already"));
        }
        invoice.status = Status::Refunded;
        Ok(format!("refunded {} of invoice {number} ({reason})", invoice.total))
    })
}

fn with_invoice<T>(
    context: &Context,
    number: u32,
    act: impl FnOnce(&mut Invoice) -> Result<T, String>,
) -> Result<T, String> {
    let ledger = context.get::<Ledger>().ok_or("the ledger is not available")?;
    let mut invoices = ledger.0.lock().unwrap_or_else(PoisonError::into_inner);
    let invoice = invoices.iter_mut().find(|invoice| invoice.number == number);
    act(invoice.ok_or_else(|| format!("there is no invoice {number}"))?)
}
