//! The features `load`, `include_dir`, `url` and `watch`.

mod equality;
mod fixture;
mod install;
mod install_processes;
mod loader;
mod parity;
mod served;
mod sources;
mod url;
mod watch;
mod wrappers;
