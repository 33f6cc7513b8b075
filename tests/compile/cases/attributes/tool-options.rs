use skills_runtime::tool;

/// A tool.
#[tool(timout = "5s")]
fn unknown() -> Result<u8, String> { Ok(0) }

/// A tool.
#[tool(timeout = "5s", timeout = "1m")]
fn repeated() -> Result<u8, String> { Ok(0) }

/// A tool.
#[tool(timeout = "soon")]
fn no_time() -> Result<u8, String> { Ok(0) }

/// A tool.
#[tool(timeout = 0)]
fn zero_time() -> Result<u8, String> { Ok(0) }

/// A tool.
#[tool(max_result_tokens = 0)]
fn zero_tokens() -> Result<u8, String> { Ok(0) }

/// A tool.
#[tool(max_retries = -1)]
fn negative() -> Result<u8, String> { Ok(0) }

/// A tool.
#[tool(max_retries = "1")]
fn quoted() -> Result<u8, String> { Ok(0) }

/// A tool.
#[tool(guardrails = ["audit"])]
fn named_guardrail() -> Result<u8, String> { Ok(0) }

/// A tool.
#[tool(guardrails = [unknown])]
fn tool_as_guardrail() -> Result<u8, String> { Ok(0) }

fn main() {}
