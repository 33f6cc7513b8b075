use skills_runtime::{Verdict, guardrail, tool};

/// Pay an amount back.
#[tool]
fn refund(amount: u32) -> Result<u32, String> { Ok(amount) }

#[guardrail(input, tool = refund)]
fn renamed(cents: u32) -> Verdict { Verdict::ask(cents.to_string()) }

#[guardrail(input, tool = refund)]
fn retyped(amount: i64) -> Verdict { Verdict::ask(amount.to_string()) }

#[guardrail(input, tool = refund)]
fn unnamed(_: u32) -> Verdict { Verdict::allow() }

#[guardrail(input, tool = renamed)]
fn not_a_tool() -> Verdict { Verdict::allow() }

#[guardrail(output, tool = refund)]
fn on_output() -> Verdict { Verdict::allow() }

fn main() {}
