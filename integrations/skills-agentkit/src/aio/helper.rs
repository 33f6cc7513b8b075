//! Calls `helper.sh`, which does in the sandbox what its API does not: confining paths and ending process groups.

use std::io::{self, ErrorKind};
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::api::Api;
use crate::sandbox::Repeat;
use crate::{Error, http};

/// Sent with each command instead of being stored in the sandbox, where a script could change it.
const SCRIPT: &str = include_str!("helper.sh");

/// How long the helper's own work may take.
pub(super) const HELPER_TIMEOUT: Duration = Duration::from_mins(5);

#[derive(Clone)]
pub(super) struct Helper {
    pub(super) api: Api,
    /// The folder that holds the workspace and the jobs.
    pub(super) base: String,
}

impl Helper {
    /// Gives what the helper printed. `args` are quoted, so the shell never interprets them.
    pub(super) async fn call(&self, verb: &str, args: &[&str], limit: Duration) -> io::Result<String> {
        let words =
            ["bash", "-c", SCRIPT, "helper", verb, &self.base].into_iter().chain(args.iter().copied());
        let command =
            shlex::try_join(words).map_err(|error| io::Error::new(ErrorKind::InvalidInput, error))?;
        let repeat = if matches!(verb, "run" | "write" | "remove") { Repeat::Never } else { Repeat::Freely };
        let finished = self.api.exec(&command, limit, repeat).await?;
        Err(match finished.exit_code {
            0 => return Ok(finished.stdout),
            70 => io::Error::new(ErrorKind::NotFound, "no such file or directory"),
            71 => io::Error::new(ErrorKind::PermissionDenied, "a link leads outside the workspace"),
            72 => ErrorKind::IsADirectory.into(),
            73 => ErrorKind::NotADirectory.into(),
            74 => io::Error::new(ErrorKind::InvalidInput, "it is not a regular file"),
            75 => ErrorKind::FileTooLarge.into(),
            76 => ErrorKind::PermissionDenied.into(),
            77 => io::Error::other("it has too many entries"),
            code => io::Error::other(format!("the sandbox failed with code {code}: {}", finished.stderr)),
        })
    }

    /// Runs the call in the background, for use in `Drop`, which cannot await.
    pub(super) fn call_later(&self, purpose: &'static str, verb: &'static str, argument: String) {
        let helper = self.clone();
        http::in_background(purpose, async move {
            helper.call(verb, &[&argument], HELPER_TIMEOUT).await.map(drop)
        });
    }

    /// Uploads a job, and gives its name.
    pub(super) async fn submit(&self, job: &[u8]) -> io::Result<String> {
        let name = uuid::Uuid::new_v4().simple().to_string();
        self.api.upload(&format!("{}/jobs/{name}", self.base), job).await?;
        Ok(name)
    }
}

/// Adds a word to a job.
pub(super) fn push_word(job: &mut Vec<u8>, word: &str) -> io::Result<()> {
    if word.contains('\0') {
        return Err(io::Error::new(ErrorKind::InvalidInput, "a path or an argument has a NUL in it"));
    }
    job.extend(word.bytes().chain([0]));
    Ok(())
}

pub(super) fn decode(printed: &str) -> Result<Vec<u8>, Error> {
    BASE64_STANDARD.decode(printed.trim()).map_err(|_| garbled())
}

pub(super) fn garbled() -> Error {
    Error::reply("bash/exec", "the command's output is garbled")
}
