//! Starts programs from a thread that lasts as long as the runtime.
//!
//! Either sandbox asks the kernel to end a program with its parent, so that a killed server leaves none running. The
//! kernel does that when the *thread* that started it ends, and Tokio retires threads.

use std::panic::{self, AssertUnwindSafe};
use std::process::Command;
use std::sync::mpsc;
use std::{io, thread};

use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::process::{Ending, Group};

/// A command, the Tokio runtime that will wait for it, and where to send the started program.
type Request = (Command, Handle, oneshot::Sender<io::Result<Group>>);

pub(super) struct Spawner(mpsc::Sender<Request>);

impl Spawner {
    pub(super) fn start(ending: Ending) -> io::Result<Self> {
        let (sender, requests) = mpsc::channel::<Request>();
        thread::Builder::new().name("skills-spawner".to_owned()).spawn(move || {
            for (command, runtime, reply) in requests.into_iter().filter(|(.., reply)| !reply.is_closed()) {
                let _entered = runtime.enter();
                // A panic would end every program that this thread has started.
                let _ =
                    panic::catch_unwind(AssertUnwindSafe(|| drop(reply.send(Group::spawn(command, ending)))));
            }
        })?;
        Ok(Self(sender))
    }

    pub(super) async fn spawn(&self, command: Command) -> io::Result<Group> {
        let (reply, replied) = oneshot::channel();
        // A request that cannot be sent drops `reply`, which gives the error below.
        let _ = self.0.send((command, Handle::current(), reply));
        replied.await.unwrap_or_else(|_| Err(io::Error::other("starting it panicked")))
    }
}
