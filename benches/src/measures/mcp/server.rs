//! A server's process, which ends when this is dropped.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::process;

pub(super) struct Server(pub(super) Child);

impl Server {
    pub(super) fn start(program: &Path, arguments: &[&str]) -> Result<Self> {
        let mut command = Command::new(program);
        Ok(Self(command.args(arguments).env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?))
    }

    /// Sends a request on the standard input, and gives the answer.
    pub(super) fn ask(&mut self, request: &Value) -> Result<String> {
        self.0.stdin.as_mut().context("the input is piped")?.write_all(format!("{request}\n").as_bytes())?;
        self.line()
    }

    /// The first line of the standard output.
    pub(super) fn line(&mut self) -> Result<String> {
        let output = BufReader::new(self.0.stdout.as_mut().context("the output is piped")?);
        Ok(output.lines().next().context("the server printed nothing")??)
    }

    pub(super) fn resident_bytes(&self) -> Result<f64> {
        process::resident_bytes(self.0.id())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Neither fails unless the process is gone.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
