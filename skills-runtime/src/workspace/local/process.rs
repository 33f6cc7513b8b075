//! Runs a program so that neither it nor its children can outlast the call, or flood it.

use std::io;
use std::pin::pin;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{Either, select, try_join};
#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Child;
use tokio::time;

use super::spawner::Spawner;
use super::watch::Watch;
use crate::Invocation;
use crate::workspace::limits::Exceeded;

/// How long to wait for the end of the output. It never comes if a process that left the group holds the pipe.
const OUTPUT_TIMEOUT: Duration = Duration::from_millis(50);

/// What a pipe holds on Linux, so one read can empty it.
const READ_BYTES: usize = 64 << 10;

/// Runs `command`, and gives its exit code and any limit that ended it. Its output goes to the capture of `invocation`.
pub(super) async fn run(
    command: Command,
    spawner: Option<&Spawner>,
    watch: Option<&Watch>,
    invocation: &Invocation,
) -> io::Result<(i32, Option<Exceeded>)> {
    let (capture, kept) = (&invocation.capture, invocation.output_limit);
    let group = match spawner {
        Some(spawner) => spawner.spawn(command).await,
        None => Group::spawn(command, Ending::Kill),
    };
    let mut group = group
        .map_err(|error| io::Error::new(error.kind(), format!("the program cannot be started: {error}")))?;

    let stdout = read(group.leader.stdout.take(), |bytes| capture.push(0, bytes, kept));
    let stderr = read(group.leader.stderr.take(), |bytes| capture.push(1, bytes, kept));
    let ended = match select(pin!(group.wait(watch)), pin!(try_join(stdout, stderr))).await {
        Either::Left((ended, reading)) => {
            time::timeout(OUTPUT_TIMEOUT, reading).map(Result::ok).await.transpose()?;
            ended
        }
        Either::Right((read, exiting)) => {
            read?;
            exiting.await
        }
    };
    ended.map(|(status, exceeded)| (exit_code(status), exceeded))
}

/// Reads to the end, so that the program never blocks on a full pipe.
async fn read(pipe: Option<impl AsyncRead + Unpin>, keep: impl Fn(&[u8])) -> io::Result<()> {
    let Some(mut pipe) = pipe else { return Ok(()) };
    let mut buffer = Vec::with_capacity(READ_BYTES);
    while pipe.read_buf(&mut buffer).await? > 0 {
        keep(&buffer);
        buffer.clear();
    }
    Ok(())
}

/// How to end a program and all that it has started.
#[derive(Clone, Copy)]
pub(super) enum Ending {
    /// Kill its process group. On Windows only the leader ends.
    Kill,
    /// Send `SIGTERM` to the leader, which ends the others.
    #[cfg(target_os = "linux")]
    AskLeader,
}

/// A program's processes, which end when this is dropped.
pub(super) struct Group {
    leader: Child,
    /// The leader forgets its id once it has been waited for.
    id: Option<u32>,
    ending: Ending,
}

impl Group {
    pub(super) fn spawn(command: Command, ending: Ending) -> io::Result<Self> {
        let mut command = tokio::process::Command::from(command);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        command.process_group(0);
        command.spawn().map(|leader| Self { id: leader.id(), leader, ending })
    }

    async fn wait(mut self, watch: Option<&Watch>) -> io::Result<(ExitStatus, Option<Exceeded>)> {
        let Some((watch, id)) = watch.zip(self.id) else { return Ok((self.leader.wait().await?, None)) };
        let exceeded = match select(pin!(self.leader.wait()), pin!(watch.until_exceeded(id))).await {
            Either::Left((status, _)) => return Ok((status?, None)),
            Either::Right((exceeded, _)) => exceeded,
        };
        self.end();
        Ok((self.leader.wait().await?, Some(exceeded)))
    }

    // Signalling fails if no process is left, which is the usual case.
    fn end(&mut self) {
        match self.ending {
            Ending::Kill => {
                #[cfg(unix)]
                self.kill_group();
                let _ = self.leader.start_kill();
            }
            #[cfg(target_os = "linux")]
            Ending::AskLeader => _ = self.leader.id().and_then(pid).map(|id| kill_process(id, Signal::TERM)),
        }
    }

    #[cfg(unix)]
    fn kill_group(&self) {
        let Some(group) = self.id.and_then(pid) else { return };
        // bubblewrap's child leaves the group a moment before it arranges to die with its parent.
        if let Some(id) = self.leader.id().filter(|_| cfg!(target_os = "linux")) {
            let _ = kill_process_group(group, Signal::STOP);
            let children =
                std::fs::read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap_or_default();
            for child in children.split_whitespace().filter_map(|child| pid(child.parse().ok()?)) {
                let _ = kill_process(child, Signal::KILL);
            }
        }
        let _ = kill_process_group(group, Signal::KILL);
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.end();
    }
}

#[cfg(unix)]
fn pid(id: u32) -> Option<Pid> {
    Pid::from_raw(id.cast_signed())
}

fn exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(-1)
}
