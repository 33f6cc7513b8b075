//! The places in which a skill declares packages. The lock has a hash of each, so a build can tell that one has
//! changed without understanding it.

use super::sha256;
use crate::interpreter::extension;
use crate::needs::Requires;
use crate::path;
use crate::text::BYTE_ORDER_MARK;

/// The place that stands for the frontmatter and the skill's table together. No file has this path.
pub const LISTS: &str = "requires:";

/// The files that list packages.
pub const FILES: [&str; 3] = ["requirements.txt", "pyproject.toml", "package.json"];

/// What is in these folders is there to be read or copied, or to test the skill.
const NOT_RUN: [&str; 9] =
    ["assets", "evals", "examples", "fixtures", "references", "template", "templates", "test", "tests"];

/// Whether the file at `path` is a sample or a test, whose needs are not the skill's.
pub fn is_sample(path: &str) -> bool {
    path::parent(path).split('/').any(|folder| NOT_RUN.contains(&folder))
}

/// Whether [`hash`] can give anything for the file.
pub fn may_declare(path: &str, is_executable: bool) -> bool {
    let is_script = extension(path) == "py" || (is_executable && extension(path).is_empty());
    !is_sample(path) && (is_script || FILES.contains(&path::file_name(path)))
}

/// The hash of what a list of packages or a script declares. `None` for a script with no [`script_block`].
pub fn hash(path: &str, bytes: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(bytes);
    // git may convert the line ends of the user's own files.
    let declared =
        if matches!(&*extension(path), "py" | "") { script_block(&text)? } else { text.replace('\r', "") };
    Some(sha256(declared.as_bytes()))
}

/// The hash for [`LISTS`]. `None` if they name no package.
pub fn hash_of_lists(Requires { python, npm, .. }: &Requires) -> Option<String> {
    let text = format!("{}\n\n{}", python.join("\n"), npm.join("\n"));
    (!python.is_empty() || !npm.is_empty()).then(|| sha256(text.as_bytes()))
}

/// The TOML in a Python script's `# /// script` block (PEP 723).
pub fn script_block(text: &str) -> Option<String> {
    const START: &str = "# /// script";
    // Most scripts have none, and this search is quick even in an unoptimised macro.
    if !text.contains(START) {
        return None;
    }
    let lines = text.trim_start_matches(BYTE_ORDER_MARK).lines().map(str::trim_end);
    let after = lines.skip_while(|&line| line != START).skip(1);
    let comments: Vec<&str> = after.map_while(|line| line.strip_prefix('#')).collect();
    let end = comments.iter().rposition(|&line| line == " ///")?;
    Some(comments[..end].join("\n"))
}
