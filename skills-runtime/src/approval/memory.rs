//! The store of a runtime that was given none.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::sync::Mutex;

use async_trait::async_trait;

use super::{ApprovalStore, Entry};
use crate::lock::lock;

/// How much of their entries the calls may take up. Nobody prunes this store, so it must bound itself.
const MAX_BYTES: usize = 64 << 20;

#[derive(Debug, Default)]
pub(crate) struct MemoryStore(Mutex<Calls>);

#[derive(Debug, Default)]
struct Calls {
    by_id: HashMap<String, Call>,
    /// The ids, in the order in which they are forgotten.
    by_rank: BTreeMap<Rank, String>,
    appends: u64,
    bytes: usize,
}

#[derive(Debug, Default)]
struct Call {
    entries: Vec<String>,
    rank: Rank,
}

/// Settled calls are forgotten before those that wait, and older ones before newer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_waiting: bool,
    last_append: u64,
}

#[async_trait]
impl ApprovalStore for MemoryStore {
    async fn read(&self, id: &str) -> io::Result<Vec<String>> {
        Ok(lock(&self.0).by_id.get(id).map(|call| call.entries.clone()).unwrap_or_default())
    }

    async fn append(&self, id: &str, position: usize, entry: &str) -> io::Result<bool> {
        let is_waiting = !Entry::parse(entry).map_err(io::Error::other)?.is_final();
        let calls = &mut *lock(&self.0);
        if calls.by_id.get(id).map_or(0, |call| call.entries.len()) != position {
            return Ok(false);
        }
        calls.appends += 1;
        calls.bytes += entry.len();
        let call = calls.by_id.entry(id.to_owned()).or_default();
        calls.by_rank.remove(&call.rank);
        call.entries.push(entry.to_owned());
        call.rank = Rank { is_waiting, last_append: calls.appends };
        calls.by_rank.insert(call.rank, id.to_owned());

        while calls.bytes > MAX_BYTES
            && let Some((_, id)) = calls.by_rank.pop_first()
            && let Some(call) = calls.by_id.remove(&id)
        {
            calls.bytes -= call.entries.iter().map(String::len).sum::<usize>();
        }
        Ok(true)
    }
}
