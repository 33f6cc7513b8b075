//! Spreads independent work over the machine's cores, since the macro runs unoptimised.

use std::num::NonZero;
use std::{panic, thread};

/// Below this many items, a thread costs more than it saves.
const ITEMS_PER_THREAD: usize = 16;

/// `items.iter().map(work).collect()`, on several threads if there is enough to do.
pub(crate) fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let share = items.len().div_ceil(cores).max(ITEMS_PER_THREAD);
    let run = |chunk: &[T]| chunk.iter().map(&work).collect::<Vec<U>>();
    let (own, rest) = items.split_at(share.min(items.len()));
    thread::scope(|scope| {
        let workers: Vec<_> = rest.chunks(share).map(|chunk| scope.spawn(|| run(chunk))).collect();
        let mut results = run(own);
        for worker in workers {
            results.extend(worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload)));
        }
        results
    })
}
