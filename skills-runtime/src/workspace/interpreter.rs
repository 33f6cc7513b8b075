//! Decides what runs a script, and makes a script that was saved on Windows runnable.

use std::collections::BTreeMap;
use std::path::PathBuf;

use skills_format::path;

use crate::Resource;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The interpreters of scripts with no `#!` line, the best first.
const BY_EXTENSION: &[(&[&str], &[&str])] = &[
    (&["py"], &["python3", "python"]),
    (&["sh"], &["bash", "sh"]),
    (&["bash"], &["bash"]),
    (&["js", "mjs", "cjs"], &["node"]),
    (&["rb"], &["ruby"]),
    (&["pl"], &["perl"]),
    (&["ps1"], &["pwsh"]),
];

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
        let extension = extension(script);
        let by_extension = BY_EXTENSION.iter().find(|(extensions, _)| extensions.contains(&&*extension));
        let configured =
            configured.get(&extension).map(|program| Self::new(&[&program.to_string_lossy()], &[]));
        let interpreter = configured
            .or_else(|| Self::from_shebang(script))
            .or_else(|| by_extension.map(|(_, programs)| Self::new(programs, &[])));
        match interpreter {
            Some(mut command) => {
                command.args.push(location.to_owned());
                Some(command)
            }
            None => script.is_executable().then(|| Self::new(&[location], &[])),
        }
    }

    fn from_shebang(script: &Resource) -> Option<Self> {
        let line = str::from_utf8(script.bytes().split(|&byte| byte == b'\n').next()?).ok()?;
        let line = line.trim_start_matches(BYTE_ORDER_MARK).strip_prefix("#!")?;
        let mut words: Vec<&str> = line.split_whitespace().collect();
        if path::file_name(words.first()?) == "env" {
            if words.get(1) == Some(&"-S") {
                words.remove(1);
            }
            // Looking the program up here lets the answer name one that is missing.
            if words.get(1).is_some_and(|word| !word.starts_with('-') && !word.contains('=')) {
                words.remove(0);
            }
        }
        // The author's path for an interpreter need not be this system's, and few have a plain `python`.
        let name = path::file_name(words[0]);
        let mut programs = vec![words[0], name];
        programs.extend((name == "python").then_some("python3"));
        programs.dedup();
        Some(Self::new(&programs, &words[1..]))
    }
}

/// `file` as it is written out. A shell, or the kernel, would take a BOM or a CR for part of a command.
pub(super) fn runnable(file: &Resource) -> Resource {
    let Some(saved) = file.text() else { return file.clone() };
    let text = saved.trim_start_matches(BYTE_ORDER_MARK);
    let is_script = path::has_shebang(text.as_bytes()) || matches!(&*extension(file), "sh" | "bash");
    if !is_script || (text.len() == saved.len() && !text.contains("\r\n")) {
        return file.clone();
    }
    let clean = Resource::new(file.path(), text.replace("\r\n", "\n"));
    if file.is_executable() { clean.executable() } else { clean }
}

fn extension(file: &Resource) -> String {
    path::file_name(file.path()).rsplit_once('.').map_or("", |(_, extension)| extension).to_lowercase()
}
