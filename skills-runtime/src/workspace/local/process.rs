//! Runs a program so that neither it nor its children can outlast the call, or flood it.

use std::io;
use std::pin::pin;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{Either, select, try_join};
#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Child;
use tokio::time;

use crate::ProcessOutput;

/// How long to wait for the end of the output. It never comes if a process that left the group holds the pipe.
const OUTPUT_TIMEOUT: Duration = Duration::from_millis(50);

pub(super) async fn run(command: Command, limit: usize) -> io::Result<ProcessOutput> {
    let mut command = tokio::process::Command::from(command);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    #[cfg(unix)]
    command.process_group(0);
    let mut child = command
        .spawn()
        .map_err(|error| io::Error::new(error.kind(), format!("the program cannot be started: {error}")))?;

    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let status = {
        let out = keep(child.stdout.take(), &mut stdout, limit);
        let reading = pin!(try_join(out, keep(child.stderr.take(), &mut stderr, limit)));
        match select(pin!(wait(child)), reading).await {
            Either::Left((status, reading)) => {
                time::timeout(OUTPUT_TIMEOUT, reading).map(Result::ok).await.transpose()?;
                status
            }
            Either::Right((read, exiting)) => {
                read?;
                exiting.await
            }
        }
    };
    Ok(ProcessOutput::new(exit_code(status?), stdout, stderr))
}

/// Keeps up to `limit` bytes and discards the rest, so that the program never blocks on a full pipe.
async fn keep(pipe: Option<impl AsyncRead + Unpin>, kept: &mut Vec<u8>, limit: usize) -> io::Result<()> {
    let Some(mut pipe) = pipe else { return Ok(()) };
    let mut start = (&mut pipe).take(limit as u64);
    while start.read_buf(kept).await? > 0 {}
    tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await.map(drop)
}

/// Waits for `child`. Its process group ends when it exits, or the future is dropped.
fn wait(mut child: Child) -> impl Future<Output = io::Result<ExitStatus>> {
    let group = Group(child.id());
    async move {
        let _group = group;
        child.wait().await
    }
}

/// Ends the process group with this id when dropped. On Windows only the child itself ends.
struct Group(#[cfg_attr(not(unix), expect(dead_code))] Option<u32>);

impl Drop for Group {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(group) = self.0.and_then(|id| Pid::from_raw(id.cast_signed())) {
            // It fails if no process is left, which is the usual case.
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
}

fn exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(-1)
}
