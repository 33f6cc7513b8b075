//! A bank whose refunds need a clerk's approval. Its ledger is a file, so that processes can share it.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use skills_runtime::{
    Context, Guardrail, PendingApproval, Session, SkillRuntime, SkillRuntimeBuilder, Tool, ToolCall, Verdict,
};

use crate::session::fixture::{Expect, runtime};
use crate::support::skill;

const OPENING_BALANCE: u64 = 50_000;

/// A line for each payment, with the call's id and the cents.
#[derive(Clone)]
pub(super) struct Ledger(pub(super) PathBuf);

impl Ledger {
    pub(super) fn new_in(folder: impl AsRef<Path>) -> Self {
        let path = folder.as_ref().join("ledger");
        fs::write(&path, "").unwrap();
        Self(path)
    }

    pub(super) fn context(&self) -> Context {
        Context::new().with(self.clone())
    }

    pub(super) fn payments(&self) -> Vec<(String, u64)> {
        let text = fs::read_to_string(&self.0).unwrap();
        let lines = text.lines().map(|line| line.split_once(' ').unwrap());
        lines.map(|(id, cents)| (id.to_owned(), cents.parse().unwrap())).collect()
    }

    pub(super) fn paid(&self) -> u64 {
        self.payments().iter().map(|(_, cents)| cents).sum()
    }

    /// Holds a refund in a new session, and gives it with that session's snapshot.
    pub(super) async fn hold(&self, runtime: &SkillRuntime, cents: u64) -> (PendingApproval, String) {
        let session = runtime.session(self.context()).await;
        (session.held("refund", json!({"cents": cents})).await, json!(session.snapshot()).to_string())
    }

    pub(super) async fn resume(&self, runtime: &SkillRuntime, snapshot: &str) -> Session {
        runtime.resume(self.context(), serde_json::from_str(snapshot).unwrap()).await.unwrap()
    }
}

#[derive(Deserialize, JsonSchema)]
struct Refund {
    cents: u64,
}

async fn refund(context: Context, Refund { cents }: Refund) -> Result<String, String> {
    // Lets any other call that is under way get to its guardrails.
    tokio::task::yield_now().await;
    let mut ledger = File::options().append(true).open(&context.get::<Ledger>().unwrap().0).unwrap();
    ledger.write_all(format!("{} {cents}\n", context.call_id().unwrap()).as_bytes()).unwrap();
    Ok(format!("refunded {cents}"))
}

fn balance(call: &ToolCall) -> Verdict {
    let paid = call.context().get::<Ledger>().unwrap().paid();
    let is_covered = paid + call.arguments()["cents"].as_u64().unwrap() <= OPENING_BALANCE;
    if is_covered { Verdict::allow() } else { Verdict::reject("the balance is too low") }
}

pub(super) fn bank() -> SkillRuntimeBuilder {
    let refund = Tool::new("refund", "Refunds.", refund)
        .guardrail(Guardrail::input("balance", |call| async move { balance(&call) }))
        .guardrail(Guardrail::input("clerk", |_| async { Verdict::ask("a refund") }));
    runtime([skill("billing").tool(refund)])
}
