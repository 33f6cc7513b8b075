//! The `scripts` feature: a skill's scripts and the workspace tools, run here or by an [`Executor`].

mod executor;
mod files;
mod interpreter;
mod local;
mod options;
mod runner;
pub(super) mod script;
mod tools;
mod workspace;

pub use self::executor::{Executor, Invocation, ProcessOutput, WorkspaceBackend};
pub use self::options::Scripts;
pub(super) use self::runner::Runner;
pub(super) use self::tools::{WORKSPACE_NOTE, WorkspaceTool};
pub use self::workspace::Workspace;
