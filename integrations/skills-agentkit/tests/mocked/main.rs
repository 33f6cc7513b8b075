//! The crate against the mock. Every client that sends anything has all its hosts on 127.0.0.1.

// The mock's All-in-one sandbox is this machine, and a real one is Linux.
#[cfg(target_os = "linux")]
mod aio;
mod archives;
mod client;
mod config;
mod delegate;
mod modes;
#[cfg(target_os = "linux")]
mod peers;
mod sandboxes;
mod spaces;
mod support;
