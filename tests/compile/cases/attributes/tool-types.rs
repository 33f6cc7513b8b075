use skills_runtime::tool;

/// A tool.
#[tool]
fn returns_nothing() {}

/// A tool.
#[tool]
async fn returns_no_result() -> String { String::new() }

/// A tool.
#[tool]
fn error_is_not_display() -> Result<u8, ()> { Ok(0) }

fn main() {}
