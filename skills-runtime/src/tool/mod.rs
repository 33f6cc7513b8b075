//! What a program supplies for a model to call: tools, the guardrails around them, and their context.

pub(crate) mod attach;
pub(crate) mod callback;
mod context;
mod error;
mod function;
pub(crate) mod generated;
mod guardrail;
mod macros;
pub(crate) mod policy;
pub(crate) mod predicate;
mod schema;
mod shape;

pub use self::context::Context;
pub(crate) use self::error::ToolError;
pub use self::function::Tool;
pub(crate) use self::guardrail::Decision;
pub use self::guardrail::{Guardrail, ToolCall, Verdict};
pub use self::macros::{guardrail, tool};
