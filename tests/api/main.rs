//! The product as a program that depends on it sees it.

mod approvals;
mod catalog;
mod embedding;
mod images;
mod load;
mod manifest;
#[cfg(target_os = "linux")]
mod network;
#[cfg(target_os = "linux")]
mod replay;
mod request_catalog;
#[cfg(unix)]
mod scripts;
mod search;
mod session;
mod sets;
mod support;
mod toolset;
mod trust;
