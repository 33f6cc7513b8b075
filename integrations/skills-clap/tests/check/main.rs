//! `check`, on skills made in code.

mod arguments;
mod markdown;
mod report;
mod robustness;
mod shell;
mod support;
