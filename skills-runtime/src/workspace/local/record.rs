//! What a kept workspace stores about itself.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};

use cap_std::fs::Dir;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::folder::Folder;
use crate::Resource;

const FILE: &str = "workspace.json";

/// The version of this file and of the folders beside it. A change that older workspaces lack needs a new one,
/// and a migration, unless it is made on demand.
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    version: u64,
    /// The files that were written for each skill, by its folder. Any others there are the user's.
    pub(super) skills: BTreeMap<String, BTreeSet<String>>,
}

impl Default for Record {
    fn default() -> Self {
        Self { version: VERSION, skills: BTreeMap::new() }
    }
}

impl Record {
    pub(super) fn load(top: &Dir) -> io::Result<Self> {
        let damaged = |error| io::Error::new(ErrorKind::InvalidData, format!("`{FILE}` is damaged: {error}"));
        let stored: Value = serde_json::from_slice(&top.read(FILE)?).map_err(damaged)?;
        if let Some(newer) = stored["version"].as_u64().filter(|&version| version > VERSION) {
            let message = format!("it has the newer format version {newer}; this release reads {VERSION}");
            return Err(io::Error::new(ErrorKind::InvalidData, message));
        }
        serde_json::from_value(stored).map_err(damaged)
    }

    pub(super) fn save(&self, top: Dir) -> io::Result<()> {
        Folder::new(top, String::new()).write(&Resource::new(FILE, serde_json::to_vec(self)?))
    }
}
