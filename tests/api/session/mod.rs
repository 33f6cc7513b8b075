//! The `session` feature.

mod activation;
mod adapters;
mod approval;
mod arguments;
mod binding;
mod checklist;
mod deactivation;
mod defaults;
mod enabled;
pub(crate) mod fixture;
mod given_schemas;
mod guardrails;
mod limits;
mod schemas;
mod shared_names;
mod snapshot;
mod spelling;
mod strict_schemas;
mod tools;
pub(crate) mod tracing;
mod typed_guardrails;
mod unsupported;
mod validation;
