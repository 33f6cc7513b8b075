//! What a program supplies for a model to call: tools, the guardrails around them, and their context.

pub(crate) mod attach;
mod call;
pub(crate) mod callback;
mod caller;
mod context;
mod definition;
mod error;
mod function;
pub(crate) mod generated;
mod guardrail;
mod macros;
pub(crate) mod policy;
pub(crate) mod predicate;
mod result;
mod schema;
mod verdict;

pub use self::call::ToolCall;
pub use self::caller::Caller;
pub use self::context::Context;
pub use self::definition::Tool;
pub(crate) use self::error::ToolError;
pub use self::guardrail::Guardrail;
pub use self::macros::{guardrail, tool};
pub use self::result::IntoToolOutput;
pub(crate) use self::verdict::Ruling;
pub use self::verdict::Verdict;

/// How deep arguments may nest: well below what `serde_json` reads, so that a snapshot which holds them can be read.
pub(crate) const MAX_DEPTH: usize = 64;
