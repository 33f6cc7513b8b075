//! Starts programs from a thread that lasts as long as the runtime.
//!
//! bubblewrap's `--die-with-parent` ends a program when the *thread* that started it ends, and Tokio retires threads.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::{io, thread};

use tokio::runtime::Handle;
use tokio::sync::oneshot;

pub(super) struct Spawner(mpsc::Sender<Box<dyn FnOnce() + Send>>);

impl Spawner {
    pub(super) fn start() -> io::Result<Self> {
        let (sender, tasks) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
        thread::Builder::new().name("skills-spawner".to_owned()).spawn(move || {
            for task in tasks {
                // A panic would end every program that this thread has started.
                let _ = panic::catch_unwind(AssertUnwindSafe(task));
            }
        })?;
        Ok(Self(sender))
    }

    /// Runs `spawn` on that thread, within the caller's Tokio runtime. If the caller is gone, its result is dropped.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        spawn: impl FnOnce() -> io::Result<T> + Send + 'static,
    ) -> io::Result<T> {
        let (runtime, (reply, replied)) = (Handle::current(), oneshot::channel());
        // A task that cannot be sent drops `reply`, which gives the error below.
        let _ = self.0.send(Box::new(move || {
            let _entered = runtime.enter();
            if !reply.is_closed() {
                let _ = reply.send(spawn());
            }
        }));
        replied.await.unwrap_or_else(|_| Err(io::Error::other("starting it panicked")))
    }
}
