//! Stands where the sandbox would on systems that have none. No value of its types can exist.

use std::path::PathBuf;
use std::process::Command;
use std::{env, io};

use crate::workspace::options::Grants;

pub(super) enum Sandbox {}

pub(super) enum Confinement {}

impl Sandbox {
    pub(super) fn new(_: Grants) -> io::Result<Self> {
        Err(io::Error::other(format!("it takes Linux, and this is {}", env::consts::OS)))
    }

    pub(super) fn readable(&self) -> Vec<PathBuf> {
        match *self {}
    }

    pub(super) fn around(&self, _: &str) -> io::Result<Confinement> {
        match *self {}
    }
}

impl Confinement {
    pub(super) fn apply(&self, _: &mut Command) -> io::Result<()> {
        match *self {}
    }
}
