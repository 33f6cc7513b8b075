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
use crate::Invocation;

/// How long to wait for the end of the output. It never comes if a process that left the group holds the pipe.
const OUTPUT_TIMEOUT: Duration = Duration::from_millis(50);

/// What a pipe holds on Linux, so one read can empty it.
const READ_BYTES: usize = 64 << 10;

/// Runs `command` and gives its exit code. Its output goes to the capture of `invocation`.
pub(super) async fn run(
    command: Command,
    spawner: Option<&Spawner>,
    invocation: &Invocation,
) -> io::Result<i32> {
    let (capture, kept) = (&invocation.capture, invocation.output_limit);
    let group =
        if let Some(spawner) = spawner { spawner.spawn(command).await } else { Group::spawn(command) };
    let mut group = group
        .map_err(|error| io::Error::new(error.kind(), format!("the program cannot be started: {error}")))?;

    let stdout = read(group.leader.stdout.take(), |bytes| capture.push(0, bytes, kept));
    let stderr = read(group.leader.stderr.take(), |bytes| capture.push(1, bytes, kept));
    let status = match select(pin!(group.wait()), pin!(try_join(stdout, stderr))).await {
        Either::Left((status, reading)) => {
            time::timeout(OUTPUT_TIMEOUT, reading).map(Result::ok).await.transpose()?;
            status
        }
        Either::Right((read, exiting)) => {
            read?;
            exiting.await
        }
    };
    Ok(exit_code(status?))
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

/// A process group, which ends when this is dropped. On Windows only the leader ends.
pub(super) struct Group {
    leader: Child,
    /// The leader forgets its id once it has been waited for.
    #[cfg_attr(not(unix), expect(dead_code))]
    id: Option<u32>,
}

impl Group {
    pub(super) fn spawn(command: Command) -> io::Result<Self> {
        let mut command = tokio::process::Command::from(command);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        #[cfg(unix)]
        command.process_group(0);
        command.spawn().map(|leader| Self { id: leader.id(), leader })
    }

    async fn wait(mut self) -> io::Result<ExitStatus> {
        self.leader.wait().await
    }
}

// Signalling fails if no process is left, which is the usual case.
#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        let Some(group) = self.id.and_then(|id| Pid::from_raw(id.cast_signed())) else { return };
        // bubblewrap's child leaves the group a moment before it arranges to die with its parent.
        if let Some(id) = self.leader.id().filter(|_| cfg!(target_os = "linux")) {
            let _ = kill_process_group(group, Signal::STOP);
            let children =
                std::fs::read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap_or_default();
            for child in children.split_whitespace().filter_map(|child| Pid::from_raw(child.parse().ok()?)) {
                let _ = kill_process(child, Signal::KILL);
            }
        }
        let _ = kill_process_group(group, Signal::KILL);
    }
}

fn exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(-1)
}
