//! What every session needs to know of a whole set, worked out once so that a reload costs a session little.

use std::hash::{BuildHasher, RandomState};
use std::mem;
use std::sync::{Arc, OnceLock};

use tokio::runtime::Handle;

use super::Registry;
use crate::{SkillCatalog, SkillSet};

/// Freeing a set this large, with its search index, takes milliseconds.
const LARGE_SET: usize = 500;

/// Each list has an item for each skill of the set, by its position.
#[derive(Debug)]
pub(crate) struct Overview {
    /// `true` for every skill. Runs that disable no skill share it, as they do `unhidden`.
    pub(crate) all: Arc<[bool]>,
    pub(crate) unhidden: Arc<[bool]>,
    /// A random number for each skill, which stays the same until a replacement of the set changes that skill.
    pub(crate) revisions: Vec<u64>,
    unhidden_set: OnceLock<SkillSet>,
    /// The catalogue of the runs that share `unhidden`.
    pub(crate) catalog: OnceLock<SkillCatalog>,
}

impl Overview {
    pub(super) fn new(set: &SkillSet) -> Self {
        let random = RandomState::new();
        Self {
            all: set.iter().map(|_| true).collect(),
            unhidden: set.iter().map(|skill| !skill.is_hidden()).collect(),
            revisions: (0..set.len()).map(|position| random.hash_one(position)).collect(),
            unhidden_set: OnceLock::new(),
            catalog: OnceLock::new(),
        }
    }
}

impl Registry {
    /// Gives each skill that `previous` has too, unchanged, the revision that it has there.
    pub(super) fn keep_revisions(&mut self, previous: &Self) {
        for (skill, revision) in self.set.iter().zip(&mut self.overview.revisions) {
            if let Some(old) =
                previous.set.position(skill.name()).filter(|&old| previous.set.as_slice()[old] == *skill)
            {
                *revision = previous.overview.revisions[old];
            }
        }
    }

    /// The skills that are marked in `shown`. Sessions that disable none share the result, and so its search index.
    pub(crate) fn subset(&self, shown: &Arc<[bool]>) -> SkillSet {
        let filter = || {
            let mut shown = shown.iter();
            self.set.filter(|_| shown.next() == Some(&true))
        };
        if !shown.contains(&false) {
            self.set.clone()
        } else if Arc::ptr_eq(shown, &self.overview.unhidden) {
            self.overview.unhidden_set.get_or_init(filter).clone()
        } else {
            filter()
        }
    }
}

/// The last session to leave a replaced set drops it, and must not hold up the executor.
impl Drop for Registry {
    fn drop(&mut self) {
        if self.set.len() >= LARGE_SET
            && let Ok(executor) = Handle::try_current()
        {
            let sets = (mem::take(&mut self.set), self.overview.unhidden_set.take());
            executor.spawn_blocking(|| drop(sets));
        }
    }
}
