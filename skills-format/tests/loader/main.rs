//! The loader, through its public items and on real files.

mod bindings;
mod discovery;
mod example;
mod fields;
mod fixture;
mod governance;
mod ignored;
mod lenient;
mod limits;
mod links;
mod manifest;
mod manual;
mod markers;
mod mentions;
mod needs;
mod options;
mod pack;
mod properties;
mod resources;
mod rules;
mod secrets;
mod text;
#[cfg(unix)]
mod unix;
mod unread;
mod unsupported;
