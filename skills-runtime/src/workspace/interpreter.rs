//! Decides what runs a script, and makes a script that was saved on Windows runnable.

use std::collections::BTreeMap;
use std::path::PathBuf;

use skills_format::interpreter::{BYTE_ORDER_MARK, Interpreter, extension};
use skills_format::path;

use crate::Resource;

#[derive(Debug)]
pub(super) struct CommandLine {
    /// The first of these that exists is run.
    pub(super) programs: Vec<String>,
    pub(super) args: Vec<String>,
}

impl CommandLine {
    pub(super) fn new(programs: &[&str], args: &[&str]) -> Self {
        let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
        Self { programs: owned(programs), args: owned(args) }
    }

    /// What runs `script`, which lies at `location`. `None` if it is no script.
    pub(super) fn of(
        script: &Resource,
        location: &str,
        configured: &BTreeMap<String, PathBuf>,
    ) -> Option<Self> {
        let configured = configured.get(&extension(script.path()));
        let interpreter =
            configured.map(|program| Self::new(&[&program.to_string_lossy()], &[])).or_else(|| {
                Interpreter::of(script.path(), script.bytes()).map(|own| Self::new(&own.programs, &own.args))
            });
        match interpreter {
            Some(mut command) => {
                command.args.push(location.to_owned());
                Some(command)
            }
            None => script.is_executable().then(|| Self::new(&[location], &[])),
        }
    }
}

/// `file` as it is written out. A shell, or the kernel, would take a BOM or a CR for part of a command.
pub(super) fn runnable(file: &Resource) -> Resource {
    let Some(saved) = file.text() else { return file.clone() };
    let text = saved.trim_start_matches(BYTE_ORDER_MARK);
    let is_script = path::has_shebang(text.as_bytes()) || matches!(&*extension(file.path()), "sh" | "bash");
    if !is_script || (text.len() == saved.len() && !text.contains("\r\n")) {
        return file.clone();
    }
    let clean = Resource::new(file.path(), text.replace("\r\n", "\n"));
    if file.is_executable() { clean.executable() } else { clean }
}
