//! Reads a failed program's output for the usual error messages, from which a sandbox guesses what it has refused.

use std::path::Path;

pub(super) const NO_NETWORK: &[&str] = &[
    "Network is unreachable",
    "Temporary failure in name resolution",
    "Name or service not known",
    "Could not resolve host",
    "Connection refused",
    "Couldn't connect to server",
    "ECONNREFUSED",
    "EAI_AGAIN",
    "ENETUNREACH",
];
pub(super) const DENIED: &[&str] = &["Permission denied", "EACCES"];
pub(super) const NOT_FOUND: &[&str] = &["No such file", "not found", "ENOENT"];
const READ_ONLY: &[&str] = &["Read-only file system", "EROFS"];

/// Errors come last, and each path in them costs a look at the disk.
const LINES_READ: usize = 50;

/// The last lines of a failed program's stderr and stdout.
pub(super) struct Failure<'a>(Vec<&'a str>);

impl<'a> Failure<'a> {
    pub(super) fn new([stdout, stderr]: &'a [String; 2]) -> Self {
        Self([stderr, stdout].iter().flat_map(|text| text.lines().rev().take(LINES_READ)).collect())
    }

    pub(super) fn mentions(&self, signs: &[&str]) -> bool {
        self.lines_with(signs).next().is_some()
    }

    /// The first absolute path that passes `test`, on a line with one of the `signs`. It is given in quotes.
    pub(super) fn path(&self, signs: &[&str], test: impl Fn(&Path) -> bool) -> Option<String> {
        let words = self.lines_with(signs).flat_map(|line| line.split([' ', '\'', '"', '‘', '’', ':', ',']));
        let mut paths = words.filter(|word| word.starts_with('/'));
        paths.find(|path| test(Path::new(path))).map(|path| format!("{path:?}"))
    }

    /// The hint for a write to a read-only folder, or else for a path that exists but `is_hidden` from the program.
    ///
    /// `refusal` has the messages that this sandbox causes for a hidden path.
    pub(super) fn access_hint(&self, refusal: &[&str], is_hidden: impl Fn(&Path) -> bool) -> Option<String> {
        if self.mentions(READ_ONLY) {
            return Some(format!(
                "`allow_write({})`",
                self.path(READ_ONLY, |_| true).unwrap_or("..".to_owned())
            ));
        }
        self.path(refusal, is_hidden).map(|path| format!("`allow_read({path})` or `allow_write({path})`"))
    }

    pub(super) fn package_hint(&self) -> Option<String> {
        self.mentions(&["ModuleNotFoundError"])
            .then(|| "the package in the skill's table in `skills.toml`, then `cargo skills sync`".to_owned())
    }

    fn lines_with(&self, signs: &[&str]) -> impl Iterator<Item = &'a str> {
        self.0.iter().copied().filter(move |line| signs.iter().any(|sign| line.contains(sign)))
    }
}
