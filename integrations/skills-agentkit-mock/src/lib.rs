//! A stand-in on loopback for the service, its object storage and its two kinds of sandbox.
//!
//! It verifies each signature and token, refuses unknown actions and fields, and pages its lists by two. Commands
//! really run, in a temporary folder but **with all the rights of this process**.

mod agent;
mod aio;
mod control;
mod fault;
mod server;
mod sessions;
mod signature;
mod spaces;
mod state;
mod storage;

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use serde_json::Value;
use skills_runtime::Skill;
use tokio::runtime::{Builder, Runtime};

pub use self::fault::Fault;
use self::state::{Published, Shared};
pub use self::storage::zip_of;

/// The access key that the mock knows.
pub const ACCESS_KEY: &str = "mock-access-key";
/// Its secret key.
pub const SECRET_KEY: &str = "mock-secret-key";
/// A temporary access key with the same secret, which is valid only with [`SESSION_TOKEN`].
pub const TEMPORARY_KEY: &str = "mock-temporary-key";
/// The token of [`TEMPORARY_KEY`].
pub const SESSION_TOKEN: &str = "mock-session-token";
/// The region for which requests must be signed.
pub const REGION: &str = "mock-region-1";
/// A Skill Space, empty at first.
pub const SPACE: &str = "ss-demo";
/// A tool of the type `Skill`. Its agent runs the first `scripts/…` path in a task, of the skill in [`SPACE`] that
/// the task names, with the words after that path as arguments.
pub const SKILL_TOOL: &str = "t-skill";
/// A tool of the type `All-in-one`.
pub const AIO_TOOL: &str = "t-aio";
/// A tool of the type `Private`.
pub const CUSTOM_TOOL: &str = "t-custom";

/// The running mock. It has threads of its own, so a test's runtime and clock do not affect it.
///
/// An *operation* is an action such as `GetTool`, a method such as `tasks/get`, a route such as `bash/exec`, or
/// `GetObject`.
pub struct Mock {
    shared: Arc<Shared>,
    runtime: Option<Runtime>,
}

impl Mock {
    /// Listens on a free port of 127.0.0.1 until it is dropped.
    ///
    /// # Errors
    /// If the port, the threads or the temporary folder cannot be had.
    pub fn start() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let shared = Arc::new(Shared::new(listener.local_addr()?)?);
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        runtime.spawn(server::serve(listener, Arc::clone(&shared)));
        Ok(Self { shared, runtime: Some(runtime) })
    }

    /// The variables that give a client the mock's keys, and point every one of its hosts here.
    pub fn vars(&self) -> Vec<(&'static str, String)> {
        let host = self.shared.address.to_string();
        let storage = format!("http://{host}/tos/{{bucket}}");
        let vars = [
            ("AGENTKIT_CLOUD_PROVIDER", "volcengine"),
            ("AGENTKIT_SKILL_HOST", &host),
            ("AGENTKIT_TOOL_REGION", REGION),
            ("AGENTKIT_TOP_SCHEME", "http"),
            ("AGENTKIT_TOS_URL", &storage),
            ("VOLCENGINE_AGENTKIT_ACCESS_KEY", ACCESS_KEY),
            ("VOLCENGINE_AGENTKIT_HOST", &host),
            ("VOLCENGINE_AGENTKIT_SCHEME", "http"),
            ("VOLCENGINE_AGENTKIT_SECRET_KEY", SECRET_KEY),
        ];
        vars.map(|(name, value)| (name, value.to_owned())).into()
    }

    /// The URL of a self-hosted All-in-one sandbox, which takes [`sandbox_key`](Self::sandbox_key).
    pub fn sandbox_url(&self) -> String {
        format!("http://{}/sandbox", self.shared.address)
    }

    /// The random key that guards the sandboxes. A hosted one has it in its URL.
    pub fn sandbox_key(&self) -> &str {
        &self.shared.key
    }

    /// The All-in-one sandbox's temporary folder.
    pub fn folder(&self) -> &Path {
        &self.shared.folder
    }

    /// Publishes `skill` to [`SPACE`] under the id `s-<name>`, as a new version if the name is taken.
    pub fn publish(&self, skill: &Skill) {
        self.publish_zip(SPACE, skill.name(), skill.description(), storage::pack(skill));
        self.shared.lock().skills.insert(skill.name().to_owned(), skill.clone());
    }

    /// [`publish`](Self::publish), for any bytes and any space.
    pub fn publish_zip(&self, space: &str, name: &str, description: &str, zip: Vec<u8>) {
        let mut state = self.shared.lock();
        let (id, version) = (format!("s-{name}"), format!("v{}", state.versions.len() + 1));
        let position = state.versions.len();
        state.spaces.entry(space.to_owned()).or_default().insert(name.to_owned(), position);
        let (name, description) = (name.to_owned(), description.to_owned());
        state.versions.push(Published { id, version, name, description, zip, is_deleted: false });
    }

    /// Deletes every version of a skill, but leaves it in its spaces, whose usual listing then fails.
    pub fn delete(&self, name: &str) {
        for version in &mut self.shared.lock().versions {
            version.is_deleted |= version.name == name;
        }
    }

    /// Brings the end of every hosted sandbox nearer by `time`. One that has ended refuses all requests.
    pub fn age_sandboxes(&self, time: Duration) {
        for session in &mut self.shared.lock().sessions {
            session.expires -= time;
        }
    }

    /// Answers the next requests for `operation` with these faults, one each.
    pub fn inject(&self, operation: &str, faults: impl IntoIterator<Item = Fault>) {
        self.shared.lock().faults.entry(operation.to_owned()).or_default().extend(faults);
    }

    /// Has the agent run nothing, and report `task`, with its own id, when it is asked about any task.
    pub fn report(&self, task: Value) {
        self.shared.lock().reported = Some(task);
    }

    /// The bodies of the requests for `operation` so far. That of an A2A request gains its header `inbound_auth`.
    pub fn requests(&self, operation: &str) -> Vec<Value> {
        self.shared.lock().requests.get(operation).cloned().unwrap_or_default()
    }

    /// Why requests were refused as unauthorised or malformed. A correct client with the right keys leaves none.
    pub fn refusals(&self) -> Vec<String> {
        self.shared.lock().refusals.clone()
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        // Dropping a Tokio runtime inside another one panics, so it is shut down in the background.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

impl fmt::Debug for Mock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mock").field("address", &self.shared.address).finish_non_exhaustive()
    }
}
