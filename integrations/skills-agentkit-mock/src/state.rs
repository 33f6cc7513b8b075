//! All that the mock remembers.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use serde_json::Value;
use skills_runtime::Skill;
use tempfile::TempDir;
use uuid::Uuid;

use crate::aio::Shell;
use crate::{Fault, SPACE};

pub(crate) struct Shared {
    pub(crate) address: SocketAddr,
    /// Random, since it keeps the machine's other users from running commands.
    pub(crate) key: String,
    pub(crate) folder: PathBuf,
    state: Mutex<State>,
    _temporary: TempDir,
}

#[derive(Default)]
pub(crate) struct State {
    pub(crate) versions: Vec<Published>,
    /// For each space, the position in `versions` of each skill, by name.
    pub(crate) spaces: HashMap<String, BTreeMap<String, usize>>,
    /// The skills that the agent can run.
    pub(crate) skills: BTreeMap<String, Skill>,
    pub(crate) sessions: Vec<Session>,
    pub(crate) tasks: HashMap<String, Value>,
    pub(crate) reported: Option<Value>,
    pub(crate) shells: HashMap<String, Shell>,
    pub(crate) faults: HashMap<String, VecDeque<Fault>>,
    pub(crate) requests: HashMap<String, Vec<Value>>,
    pub(crate) refusals: Vec<String>,
}

pub(crate) struct Published {
    pub(crate) id: String,
    pub(crate) version: String,
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) zip: Vec<u8>,
    /// A space can still refer to it.
    pub(crate) is_deleted: bool,
}

pub(crate) struct Session {
    pub(crate) id: String,
    pub(crate) tool_id: String,
    pub(crate) name: String,
    pub(crate) status: &'static str,
    pub(crate) expires: Timestamp,
}

impl Shared {
    pub(crate) fn new(address: SocketAddr) -> io::Result<Self> {
        let temporary = tempfile::tempdir()?;
        let state = State { spaces: [(SPACE.to_owned(), BTreeMap::new())].into(), ..State::default() };
        let folder = temporary.path().canonicalize()?;
        Ok(Self { address, key: random_id(), folder, state: Mutex::new(state), _temporary: temporary })
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn endpoint(&self, session: &Session) -> String {
        format!("http://{}/sandbox/?faasInstanceName={}&Authorization={}", self.address, session.id, self.key)
    }
}

impl Published {
    /// With characters that must be escaped in a URL.
    pub(crate) fn path(&self) -> String {
        format!("skills/{}/{}/{} (é+1).zip", self.id, self.version, self.name)
    }
}

pub(crate) fn random_id() -> String {
    Uuid::new_v4().simple().to_string()
}
