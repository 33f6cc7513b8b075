//! Decides what runs a script, and makes a script that was saved on Windows runnable.

use std::collections::BTreeMap;
use std::path::PathBuf;

use skills_format::interpreter::{Interpreter, extension};
use skills_format::path;
use skills_format::text::BYTE_ORDER_MARK;

use crate::Resource;
use crate::model::shared::Shared;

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

    /// What runs `script`, which lies at `location`. `None` if it is no script. `is_synced` is said of its skill.
    pub(super) fn of(
        script: &Resource,
        location: &str,
        configured: &BTreeMap<String, PathBuf>,
        is_synced: bool,
    ) -> Option<Self> {
        let configured = configured.get(&extension(script.path()));
        let interpreter =
            configured.map(|program| Self::new(&[&program.to_string_lossy()], &[])).or_else(|| {
                let own = Interpreter::of(script.path(), script.bytes())?;
                let own = if is_synced { own.when_synced() } else { own };
                Some(Self::new(&own.programs, &own.args))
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

/// `file` as it is written out to `folder`. A script loses its BOM and CRs, which would be read as part of a command.
pub(super) fn runnable(file: &Resource, folder: &str) -> Resource {
    let placed = Resource { path: Shared::new(path::join(folder, file.path())), ..file.clone() };
    let Some(saved) = file.text() else { return placed };
    let text = saved.trim_start_matches(BYTE_ORDER_MARK);
    let is_script = path::has_shebang(text.as_bytes()) || matches!(&*extension(file.path()), "sh" | "bash");
    if !is_script || (text.len() == saved.len() && !text.contains("\r\n")) {
        return placed;
    }
    let clean = Resource::new(placed.path(), text.replace("\r\n", "\n"));
    if file.is_executable() { clean.executable() } else { clean }
}
