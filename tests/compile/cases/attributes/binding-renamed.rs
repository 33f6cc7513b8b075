use skills_runtime::{SkillSet, ToolCall, Verdict, guardrail, skills, tool};

/// A tool.
#[tool]
fn forecast() -> Result<u8, String> { Ok(0) }

#[guardrail(input)]
fn audit(_: &ToolCall) -> Verdict { Verdict::allow() }

use {audit as check, forecast as predict};

static TOOL: SkillSet = skills!("trees/fine", tools = [predict], allow = ["untracked-directory"]);
static GUARDRAIL: SkillSet = skills!("trees/fine", guardrails = [check], allow = ["untracked-directory", "unused-guardrail"]);

fn main() {}
