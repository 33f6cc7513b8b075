use skills_runtime::{SkillSet, ToolCall, Verdict, guardrail, skills, tool};

/// A tool.
#[tool]
fn forecast() -> Result<u8, String> { Ok(0) }

#[guardrail(input)]
fn audit(_: &ToolCall) -> Verdict { Verdict::allow() }

fn unmarked() {}

static UNMARKED: SkillSet = skills!("trees/fine", tools = [unmarked], allow = ["untracked-directory"]);
static SWAPPED: SkillSet = skills!("trees/fine", tools = [audit], guardrails = [forecast], allow = ["untracked-directory", "unused-guardrail"]);
static CALLED: SkillSet = skills!("trees/fine", tools = [forecast::tool()]);
static NUMBER: SkillSet = skills!("trees/fine", guardrails = [7]);

fn main() {}
