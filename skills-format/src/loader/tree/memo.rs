//! Remembers the results of work on a tree, for as long as all that the work read stays the same.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Entry, FileStart, Stamp, Target, Tree};

/// Stands for all that some work depends on besides the tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key(pub(crate) u64);

impl Key {
    pub(crate) fn of(inputs: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        inputs.hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// A result, with each path that was read for it.
#[derive(Debug)]
pub(crate) struct Remembered<T> {
    pub(crate) key: Key,
    pub(crate) reads: Vec<(String, Stamp)>,
    pub(crate) result: T,
}

/// The results of an earlier run, and those of this one. The default remembers nothing.
#[derive(Debug)]
pub(crate) struct Memo<T>(Option<Mutex<Runs<T>>>);

#[derive(Debug)]
struct Runs<T> {
    earlier: HashMap<Key, Remembered<T>>,
    current: Vec<Remembered<T>>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Clone> Memo<T> {
    pub(crate) fn after(earlier: Vec<Remembered<T>>) -> Self {
        let earlier = earlier.into_iter().map(|remembered| (remembered.key, remembered)).collect();
        Self(Some(Mutex::new(Runs { earlier, current: Vec::new() })))
    }

    /// What the next run can start from.
    pub(crate) fn finish(self) -> Vec<Remembered<T>> {
        self.0.map_or_else(Vec::new, |runs| std::mem::take(&mut lock(&runs).current))
    }

    /// What `work` gives for `tree`. It is called unless its earlier result still holds.
    pub(crate) fn get(
        &self,
        tree: &dyn Tree,
        key: impl FnOnce() -> Key,
        work: impl FnOnce(&dyn Tree) -> T,
    ) -> T {
        let Some(runs) = &self.0 else { return work(tree) };
        let key = key();
        let earlier = lock(runs).earlier.remove(&key);
        let is_same = |(path, stamp): &(String, Stamp)| tree.stamp(path) == Some(*stamp);
        let (reads, result) = match earlier {
            Some(Remembered { reads, result, .. }) if reads.iter().all(is_same) => (Some(reads), result),
            _ => {
                let recorder = Recorder { tree, reads: Mutex::new(Some(Vec::new())) };
                let result = work(&recorder);
                (lock(&recorder.reads).take(), result)
            }
        };
        if let Some(reads) = reads {
            let remembered = Remembered { key, reads, result: result.clone() };
            lock(runs).current.push(remembered);
        }
        result
    }
}

/// A tree that notes what is read from it.
struct Recorder<'a> {
    tree: &'a dyn Tree,
    /// `None` once an answer was given that stamps cannot vouch for.
    reads: Mutex<Option<Vec<(String, Stamp)>>>,
}

impl Recorder<'_> {
    fn record<T>(&self, path: &str, read: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        // The stamp comes first, so that a change during the read shows in the next run.
        let (stamp, answer) = (self.tree.stamp(path), read());
        let mut reads = lock(&self.reads);
        match (reads.as_mut(), stamp) {
            (Some(reads), Some(stamp)) if answer.is_ok() => reads.push((path.to_owned(), stamp)),
            _ => *reads = None,
        }
        answer
    }
}

impl Tree for Recorder<'_> {
    fn label(&self) -> &str {
        self.tree.label()
    }

    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        self.record(folder, || self.tree.list(folder))
    }

    fn read(&self, file: &str, limit: u64) -> io::Result<FileStart> {
        self.record(file, || self.tree.read(file, limit))
    }

    fn follow(&self, path: &str) -> io::Result<Target> {
        // Where a link leads depends on every folder and link on the way.
        *lock(&self.reads) = None;
        self.tree.follow(path)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
