//! Takes the place of the sandboxes on systems that have none.

use std::env;
use std::path::{Path, PathBuf};

use super::launch::Sandbox;
use crate::workspace::SetupError;
use crate::workspace::grant::Access;

pub(super) fn landlock(_: &Access) -> Result<Box<dyn Sandbox>, SetupError> {
    Err(unsupported())
}

pub(super) fn bubblewrap(_: &Access, _: &[PathBuf], _: &Path) -> Result<Box<dyn Sandbox>, SetupError> {
    Err(unsupported())
}

fn unsupported() -> SetupError {
    SetupError::SandboxUnavailable(format!("it takes Linux, and this is {}", env::consts::OS))
}
