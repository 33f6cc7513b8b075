//! The `session` feature.

mod activation;
mod approval;
mod binding;
mod checklist;
mod enabled;
pub(crate) mod fixture;
mod guardrails;
mod limits;
mod schemas;
mod snapshot;
mod tools;
mod tracing;
