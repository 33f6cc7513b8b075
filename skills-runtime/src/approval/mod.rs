//! The record of each held call, which makes an approved call run at most once, and the stores that keep it.

mod decision;
mod folder;
mod memory;
mod record;
mod store;

pub use self::decision::Decision;
pub use self::folder::FolderStore;
pub(crate) use self::memory::MemoryStore;
pub(crate) use self::record::{Answer, Entry, Question, Record};
pub use self::store::ApprovalStore;
