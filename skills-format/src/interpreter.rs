//! What a script says should run it.

use crate::path;
use crate::text::BYTE_ORDER_MARK;

/// What runs TypeScript. `node` does from 22.18.
pub const TYPESCRIPT: &[&str] = &["bun", "tsx", "node"];

const PYTHON: &[&str] = &["python3", "python"];

/// The interpreters of scripts with no `#!` line, the best first.
const BY_EXTENSION: &[(&[&str], &[&str])] = &[
    (&["py"], PYTHON),
    (&["sh"], &["bash", "sh"]),
    (&["bash"], &["bash"]),
    (&["js", "mjs", "cjs"], &["node"]),
    (&["ts", "mts", "cts"], TYPESCRIPT),
    (&["rb"], &["ruby"]),
    (&["pl"], &["perl"]),
    (&["ps1"], &["pwsh"]),
];

/// A program, and the arguments that go before the script's path.
#[derive(Debug)]
pub struct Interpreter<'a> {
    /// The names or paths that it may go by. The first that exists is the one.
    pub programs: Vec<&'a str>,
    /// From the `#!` line.
    pub args: Vec<&'a str>,
}

impl<'a> Interpreter<'a> {
    /// The one that a file's `#!` line names, or else the usual one for its extension.
    pub fn of(path: &str, bytes: &'a [u8]) -> Option<Self> {
        Self::from_shebang(bytes).or_else(|| {
            let extension = extension(path);
            let (_, programs) =
                BY_EXTENSION.iter().find(|(extensions, _)| extensions.contains(&&*extension))?;
            Some(Self { programs: programs.to_vec(), args: Vec::new() })
        })
    }

    /// Whether it is Python, or `uv run`, which starts Python.
    pub fn is_python(&self) -> bool {
        path::file_name(self.programs[0]).starts_with("python") || self.is_uv()
    }

    /// What runs the script of a skill that has been synced: for Python, always the first on `PATH`, which is that
    /// of the skill's environment.
    #[must_use]
    pub fn when_synced(self) -> Self {
        if !self.is_python() {
            return self;
        }
        Self { programs: PYTHON.to_vec(), args: if self.is_uv() { Vec::new() } else { self.args } }
    }

    fn is_uv(&self) -> bool {
        path::file_name(self.programs[0]) == "uv" && self.args.first() == Some(&"run")
    }

    fn from_shebang(bytes: &'a [u8]) -> Option<Self> {
        let line = str::from_utf8(bytes.split(|&byte| byte == b'\n').next()?).ok()?;
        let line = line.trim_start_matches(BYTE_ORDER_MARK).strip_prefix("#!")?;
        let mut words: Vec<&str> = line.split_whitespace().collect();
        if path::file_name(words.first()?) == "env" {
            if words.get(1) == Some(&"-S") {
                words.remove(1);
            }
            // Looking the program up without `env` lets an answer name one that is missing.
            if words.get(1).is_some_and(|word| !word.starts_with('-') && !word.contains('=')) {
                words.remove(0);
            }
        }
        // The author's path for an interpreter need not be this system's, and few have a plain `python`.
        let name = path::file_name(words[0]);
        // `npx` would try to download the runner.
        let runner = words[1..].iter().copied().find(|word| !word.starts_with('-'));
        if matches!(if name == "npx" { runner } else { Some(name) }, Some("tsx" | "ts-node")) {
            return Some(Self { programs: TYPESCRIPT.to_vec(), args: Vec::new() });
        }
        let mut programs = vec![words[0], name];
        programs.extend((name == "python").then_some("python3"));
        programs.dedup();
        Some(Self { programs, args: words.split_off(1) })
    }
}

/// In lower case, and without its dot.
pub fn extension(path: &str) -> String {
    path::file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension).to_lowercase()
}
