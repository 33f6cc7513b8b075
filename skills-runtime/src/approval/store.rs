//! What a place must do to keep the records of held calls.

use std::io;
use std::sync::Arc;

use async_trait::async_trait;

/// Keeps a list of entries for each held call, where every process that may settle the call can reach it.
///
/// [`FolderStore`](crate::FolderStore) serves one machine, and the crate `skills-postgres` serves replicas. A store
/// of your own needs only these two methods, since the runtime has all the rules. If one fails, panics or takes over
/// 10 seconds, the tool is not run.
///
/// An entry is one line of JSON, to be kept as it is. To prune, delete all of a call's entries in one step; the call
/// can then no longer be approved. Never delete a call whose id starts with `legacy-`. It comes from a snapshot that is
/// older than the store, and would be taken for a new one.
///
/// ```
/// use std::collections::HashMap;
/// use std::io;
/// use std::sync::Mutex;
///
/// use skills_runtime::{ApprovalStore, async_trait};
///
/// struct Lists(Mutex<HashMap<String, Vec<String>>>);
///
/// #[async_trait]
/// impl ApprovalStore for Lists {
///     async fn read(&self, id: &str) -> io::Result<Vec<String>> {
///         Ok(self.0.lock().unwrap().get(id).cloned().unwrap_or_default())
///     }
///
///     async fn append(&self, id: &str, position: usize, entry: &str) -> io::Result<bool> {
///         let mut lists = self.0.lock().unwrap();
///         let entries = lists.entry(id.to_owned()).or_default();
///         let is_next = entries.len() == position;
///         entries.extend(is_next.then(|| entry.to_owned()));
///         Ok(is_next)
///     }
/// }
/// ```
#[async_trait]
pub trait ApprovalStore: Send + Sync {
    /// The entries of the call `id`, in order. There are none if the call is unknown.
    async fn read(&self, id: &str) -> io::Result<Vec<String>>;

    /// Adds `entry` if the call `id` has exactly `position` entries, and says whether it did.
    ///
    /// The check and the write must be one atomic step, and the entry must be durable before this returns `true`.
    async fn append(&self, id: &str, position: usize, entry: &str) -> io::Result<bool>;
}

#[async_trait]
impl<S: ApprovalStore + ?Sized> ApprovalStore for Arc<S> {
    async fn read(&self, id: &str) -> io::Result<Vec<String>> {
        S::read(self, id).await
    }

    async fn append(&self, id: &str, position: usize, entry: &str) -> io::Result<bool> {
        S::append(self, id, position, entry).await
    }
}
