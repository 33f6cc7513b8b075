//! The Python peers, in a virtual environment of their own. Their code is in `peers/`.

use std::process::Command;

use anyhow::Result;

use crate::{places, process};

/// Installs the peers unless they are there, and gives the command that runs `script`.
pub(crate) fn peer(script: &str) -> Result<Command> {
    let (peers, environment) = (places::repository().join("benches/peers"), places::scratch("venv"));
    let python = || Command::new(environment.join("bin/python"));
    process::run(Command::new("python3").args(["-m", "venv"]).arg(&environment))?;
    process::run(
        python().args(["-m", "pip", "install", "--requirement"]).arg(peers.join("requirements.txt")),
    )?;
    let mut command = python();
    command.arg(peers.join(script));
    Ok(command)
}
