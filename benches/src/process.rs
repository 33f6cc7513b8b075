//! Runs a program and reads what it cost.

use std::fs;
use std::io::read_to_string;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// A run that succeeded. Its costs include those of the processes that it started.
pub(crate) struct Run {
    pub(crate) seconds: f64,
    pub(crate) cpu_seconds: f64,
    /// The resident memory of the largest process, at its largest.
    pub(crate) peak_bytes: f64,
    pub(crate) stdout: String,
}

pub(crate) fn run(command: &mut Command) -> Result<Run> {
    let start = Instant::now();
    let mut child =
        command.stdout(Stdio::piped()).spawn().with_context(|| format!("cannot start {command:?}"))?;
    let stdout = read_to_string(child.stdout.take().context("the output is piped")?)?;
    let ending = child.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(ending.status.success(), "{command:?} ended with {}\n{stdout}", ending.status);
    let cpu_seconds = (ending.rusage.utime + ending.rusage.stime).as_secs_f64();
    Ok(Run { seconds, cpu_seconds, peak_bytes: ending.rusage.maxrss as f64, stdout })
}

/// The memory that a live process has resident.
pub(crate) fn resident_bytes(id: u32) -> Result<f64> {
    let kibibytes = proc_field(&format!("{id}/smaps_rollup"), "Rss")?;
    Ok(kibibytes.trim_end_matches(" kB").parse::<f64>()? * 1024.0)
}

/// The value of the first `key: value` line in a file below `/proc`.
pub(crate) fn proc_field(file: &str, key: &str) -> Result<String> {
    let text = fs::read_to_string(format!("/proc/{file}")).context("the benchmark needs Linux")?;
    let field = text.lines().filter_map(|line| line.split_once(':')).find(|(name, _)| name.trim() == key);
    Ok(field.with_context(|| format!("/proc/{file} has no `{key}`"))?.1.trim().to_owned())
}
