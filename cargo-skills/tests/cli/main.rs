//! Runs the real binary in scratch folders.

mod bundle;
mod check;
#[cfg(target_os = "linux")]
mod clients;
mod doctor;
mod explain;
mod fix;
#[cfg(target_os = "linux")]
mod guides;
#[cfg(unix)]
mod interrupted;
mod invocation;
mod list;
#[cfg(target_os = "linux")]
mod network;
mod new;
mod project;
mod search;
mod serve;
mod skill;
mod streams;
#[cfg(target_os = "linux")]
mod sync;
#[cfg(target_os = "linux")]
mod testing;
#[cfg(unix)]
mod vendor;
