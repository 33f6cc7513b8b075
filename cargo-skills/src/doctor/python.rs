//! Asks Python which packages it has. It reads their metadata, and imports none of them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde::Deserialize;

use super::Lack;
use super::requirements::Requirements;

/// What `probe.py` prints.
#[derive(Deserialize)]
pub(super) struct Python {
    executable: PathBuf,
    /// Whether the system forbids `pip install` outside a virtual environment.
    is_managed: bool,
    /// Each requirement that is not met, with the version that is installed, if any.
    unmet: BTreeMap<String, Option<String>>,
    /// The requirements that are not installed, and whose markers this Python cannot evaluate.
    pub(super) unknown: Vec<String>,
}

impl Python {
    /// An error says why there is no Python to ask.
    pub(super) fn ask(program: Option<PathBuf>, declared: &[Requirements]) -> Result<Self, String> {
        let program = program.ok_or("missing the interpreter `python3`")?;
        let packages: BTreeSet<&String> = declared.iter().flat_map(|own| &own.packages).collect();
        let broken =
            |cause: &str| format!("`{}` is not a working Python 3.8 or later: {cause}", program.display());
        let output = probe(&program, &packages).map_err(|error| broken(&error.to_string()))?;
        serde_json::from_slice(&output.stdout).map_err(|_| {
            broken(
                String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or(&output.status.to_string()),
            )
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.executable
    }

    pub(super) fn missing(&self, packages: &BTreeSet<String>) -> Option<Lack> {
        let unmet: Vec<&String> =
            packages.iter().filter(|&package| self.unmet.contains_key(package)).collect();
        let describe = |&package: &&String| match &self.unmet[package] {
            Some(version) => format!("`{package}` (found {version})"),
            None => format!("`{package}`"),
        };
        let (python, words) = (shell_words([self.executable.to_string_lossy()]), shell_words(&unmet));
        let cure = if self.is_managed {
            format!(
                "{python} -m venv .venv && .venv/bin/python -m pip install {words}  \
                 # then pass --interpreter py=.venv/bin/python"
            )
        } else {
            format!("{python} -m pip install {words}")
        };
        let problem =
            format!("missing Python packages: {}", unmet.iter().map(describe).collect::<Vec<_>>().join(", "));
        (!unmet.is_empty()).then_some(Lack { problem, cure })
    }
}

/// What a skill that declares `packages` lacks where there is no Python.
pub(super) fn unchecked(packages: &BTreeSet<String>) -> Option<Lack> {
    let cure = format!("python3 -m pip install {}", shell_words(packages));
    (!packages.is_empty()).then(|| Lack { problem: "then it needs its Python packages".to_owned(), cure })
}

/// `-I` keeps the current folder, which may be a skill's, off Python's path. It also leaves out the user's own
/// packages, which scripts do not see either, since they have another home.
fn probe(program: &Path, packages: &BTreeSet<&String>) -> io::Result<Output> {
    let mut input = tempfile::tempfile()?;
    serde_json::to_writer(&input, packages)?;
    input.rewind()?;
    Command::new(program).args(["-I", "-c", include_str!("probe.py")]).stdin(input).output()
}

fn shell_words(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    // Only a NUL cannot be quoted.
    let quote = |word: &str| shlex::try_quote(&word.replace('\0', "")).unwrap_or_default().into_owned();
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}
