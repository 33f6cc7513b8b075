//! Logs the setting that would allow what a confined program seems to have failed at.
//!
//! The model cannot change a setting, so this is for the log. It is a guess from the usual error messages.

use std::path::Path;

use super::Environment;
use super::storage::Layout;

const NO_NETWORK: &[&str] = &[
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
const DENIED: &[&str] = &["Permission denied", "EACCES"];
const NOT_FOUND: &[&str] = &["No such file", "not found", "ENOENT"];
const READ_ONLY: &[&str] = &["Read-only file system", "EROFS"];

/// What Landlock cannot give a program of its own.
const NEEDS_ISOLATION: &[&str] = &["/proc", "/dev/shm", "SemLock", "LibreOffice", "soffice", "chrom"];

/// Errors come last, and each path in them costs a look at the disk.
const LINES_READ: usize = 50;

pub(super) fn log(setting: Option<String>) {
    if let Some(setting) = setting {
        tracing::warn!("a script may have failed because of its sandbox; if so, it takes {setting}");
    }
}

/// For a program that was not found under any of its `names`.
pub(super) fn for_missing(names: &[String]) -> Option<String> {
    let hidden = names.iter().find_map(|name| which::which(name).ok())?;
    Some(format!("`interpreter(.., \"{}\")`, or `allow_read` for its installation", hidden.display()))
}

/// For a program that wrote this and then failed.
pub(super) fn for_output(
    environment: &Environment,
    layout: &Layout,
    [stdout, stderr]: &[String; 2],
) -> Option<String> {
    let lines: Vec<&str> =
        [stderr, stdout].iter().flat_map(|text| text.lines().rev().take(LINES_READ)).collect();
    let with = |signs: &'static [&str]| {
        lines.iter().filter(move |line| signs.iter().any(|sign| line.contains(sign)))
    };
    let has = |signs| with(signs).next().is_some();
    let path_in = |signs, test: &dyn Fn(&Path) -> bool| {
        let words = with(signs).flat_map(|line| line.split([' ', '\'', '"', '‘', '’', ':', ',']));
        let mut paths = words.map(Path::new).filter(|path| path.is_absolute());
        paths.find(|path| test(path)).map(|path| format!("{:?}", path.display().to_string()))
    };
    let is_hidden = |path: &Path| path.exists() && !environment.programs.can_read(path);
    let is_denied = !layout.is_isolated && has(DENIED);

    if !environment.has_network && (has(NO_NETWORK) || (is_denied && has(&["socket", "connect", "urlopen"])))
    {
        return Some("`allow_network()`".to_owned());
    }
    if !layout.is_isolated && has(NEEDS_ISOLATION) {
        return Some("`Scripts::isolated()`, which has a `/tmp`, a `/proc` and a `/dev/shm`".to_owned());
    }
    if has(READ_ONLY) {
        return Some(format!("`allow_write({})`", path_in(READ_ONLY, &|_| true).unwrap_or("..".to_owned())));
    }
    if let Some(path) = path_in(if layout.is_isolated { NOT_FOUND } else { DENIED }, &is_hidden) {
        return Some(format!("`allow_read({path})` or `allow_write({path})`"));
    }
    if is_denied {
        return Some(
            "`allow_read(..)` or `allow_write(..)`, or `Scripts::isolated()` for a `/tmp`".to_owned(),
        );
    }
    let has_folder_on_host =
        |path: &Path| path.parent().is_some_and(|up| up != "/tmp" && up != "/" && is_hidden(up));
    if let Some(path) = path_in(NOT_FOUND, &has_folder_on_host).filter(|_| layout.is_isolated) {
        return Some(format!("`allow_write(..)` for the folder of {path}"));
    }
    has(&["ModuleNotFoundError"])
        .then(|| "`interpreter(\"py\", ..)`, with a Python that has the package".to_owned())
}
