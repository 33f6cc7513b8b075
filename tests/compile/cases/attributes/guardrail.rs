use skills_runtime::{ToolCall, ToolOutput, Verdict, guardrail};

#[guardrail(input)]
const NOT_A_FUNCTION: u8 = 0;

#[guardrail]
fn no_phase(_: &ToolCall) -> Verdict { Verdict::allow() }

#[guardrail(before)]
fn unknown_phase(_: &ToolCall) -> Verdict { Verdict::allow() }

#[guardrail(input, output)]
fn both_phases(_: &ToolCall) -> Verdict { Verdict::allow() }

#[guardrail(input)]
fn too_many(_: &ToolCall, _: &ToolOutput) -> Verdict { Verdict::allow() }

#[guardrail(output)]
fn too_few(_: &ToolCall) -> Verdict { Verdict::allow() }

#[guardrail(input)]
fn generic<T>(_: &T) -> Verdict { Verdict::allow() }

#[guardrail(input)]
fn by_value(_: ToolCall) -> Verdict { Verdict::allow() }

#[guardrail(input)]
async fn no_verdict(_: &ToolCall) -> bool { true }

fn main() {}
