//! The `skills` subcommand of `skills-clap`, as this program's user meets it.

// The tests make links, and expect `/` in paths.
#![cfg(unix)]

mod agents;
mod lifecycle;
mod machine;
