//! The features `load`, `include_dir`, `url` and `watch`.

mod equality;
pub(crate) mod fixture;
mod install;
mod install_line_ends;
mod install_owners;
#[cfg(unix)]
mod install_permissions;
mod install_processes;
mod install_records;
mod loader;
mod parity;
mod served;
mod sources;
mod url;
mod watch;
mod wrappers;
