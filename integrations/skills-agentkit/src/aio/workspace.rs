//! One session's folder in the sandbox.

use std::io::{self, ErrorKind};
use std::time::Duration;

use skills_runtime::{Invocation, ProcessOutput, Resource, WorkspaceBackend, async_trait};
use uuid::Uuid;

use super::api::Api;
use super::helper::{HELPER_TIMEOUT, Helper, decode, garbled, push_word};

/// The most entries in a listing, the same as in a local workspace.
const LISTED_ENTRIES: &str = "100000";

/// The sandbox ends a program this long after its timeout, so that the session's own timeout fires first.
const GRACE: Duration = Duration::from_secs(5);

/// The limit used for a call that has no timeout.
const LONGEST_RUN: Duration = Duration::from_hours(365 * 24);

pub(super) struct RemoteWorkspace {
    helper: Helper,
    root: String,
}

impl RemoteWorkspace {
    pub(super) async fn open(api: Api, parent: &str, folders: &[&str]) -> io::Result<Self> {
        let name = format!("skills-{}", Uuid::new_v4().simple());
        let mut helper = Helper { api, base: parent.to_owned() };
        let printed = helper.call("open", &[&[name.as_str()], folders].concat(), HELPER_TIMEOUT).await?;
        // The path is checked because this folder is deleted when the workspace closes.
        let base = String::from_utf8(decode(&printed)?).ok().filter(|base| base.ends_with(&name));
        helper.base = base.ok_or_else(garbled)?;
        Ok(Self { root: format!("{}/work", helper.base), helper })
    }
}

#[async_trait]
impl WorkspaceBackend for RemoteWorkspace {
    fn root(&self) -> &str {
        &self.root
    }

    async fn write(&self, files: Vec<Resource>) -> io::Result<()> {
        let mut job = Vec::new();
        for file in files {
            let mode = if file.is_executable() { "x" } else { "-" };
            for word in [file.path(), mode, &file.bytes().len().to_string()] {
                push_word(&mut job, word)?;
            }
            job.extend_from_slice(file.bytes());
        }
        if !job.is_empty() {
            self.helper.call("write", &[&self.helper.submit(&job).await?], HELPER_TIMEOUT).await?;
        }
        Ok(())
    }

    async fn remove(&self, paths: &[String]) -> io::Result<()> {
        let mut job = Vec::new();
        paths.iter().try_for_each(|path| push_word(&mut job, path))?;
        self.helper.call("remove", &[&self.helper.submit(&job).await?], HELPER_TIMEOUT).await.map(drop)
    }

    async fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        // Bash's integers are signed 64-bit, so the limit is capped to fit.
        let signed = i64::try_from(limit).unwrap_or(i64::MAX).to_string();
        self.helper.call("check", &[path, &signed], HELPER_TIMEOUT).await.map_err(|error| {
            match error.kind() {
                kind @ ErrorKind::FileTooLarge => {
                    io::Error::new(kind, format!("it is larger than {limit} bytes"))
                }
                _ => error,
            }
        })?;
        Ok(self.helper.api.download(&format!("{}/{path}", self.root), limit).await?)
    }

    async fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let paths = decode(&self.helper.call("list", &[folder, LISTED_ENTRIES], HELPER_TIMEOUT).await?)?;
        let paths = paths.split(|&byte| byte == 0).filter_map(|path| str::from_utf8(path).ok());
        Ok(paths.filter(|path| !path.is_empty()).map(str::to_owned).collect())
    }

    async fn run(&self, invocation: &Invocation) -> io::Result<ProcessOutput> {
        let programs = invocation.programs();
        let variables: Vec<_> = invocation.env().map(|(key, value)| format!("{key}={value}")).collect();
        let mut job = Vec::new();
        push_word(&mut job, invocation.folder())?;
        for word in [programs, &variables, invocation.args()].into_iter().flatten() {
            push_word(&mut job, word)?;
        }
        let job = self.helper.submit(&job).await?;

        let limit = invocation.timeout().min(LONGEST_RUN) + GRACE;
        let seconds = limit.as_secs().to_string();
        let counts = [invocation.output_limit(), programs.len(), variables.len()].map(|n| n.to_string());
        let args = [&job, &seconds, &counts[0], &counts[1], &counts[2]].map(String::as_str);
        let mut running = Running { helper: &self.helper, job: Some(job.clone()) };
        let printed = self.helper.call("run", &args, limit + HELPER_TIMEOUT).await.map_err(|error| {
            let name = programs.first().map_or("", String::as_str);
            match error.kind() {
                kind @ ErrorKind::NotFound => {
                    io::Error::new(kind, format!("the interpreter `{name}` is not installed"))
                }
                kind => io::Error::new(kind, format!("{error}; the program may or may not have run")),
            }
        })?;
        running.job = None;

        let mut lines = printed.lines();
        let exit_code = lines.next().and_then(|code| code.parse().ok()).ok_or_else(garbled)?;
        let mut next = || decode(lines.next().unwrap_or_default());
        let program = String::from_utf8_lossy(&next()?).into_owned();
        Ok(ProcessOutput::new(exit_code, next()?, next()?).with_ends(next()?, next()?).with_program(program))
    }
}

impl Drop for RemoteWorkspace {
    fn drop(&mut self) {
        self.helper.call_later("delete a workspace", "close", String::new());
    }
}

/// Ends the program when dropped, unless it has finished and `job` has been cleared.
struct Running<'a> {
    helper: &'a Helper,
    job: Option<String>,
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if let Some(job) = self.job.take() {
            self.helper.call_later("end a program", "stop", job);
        }
    }
}
