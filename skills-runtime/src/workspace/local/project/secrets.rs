//! Which of a project's files hold secrets, going by their names and, for a few kinds, by their text.

use std::fs::File;
use std::io::Read;

use skills_format::path;
use skills_format::secret_files::{
    Name, has_credential, holds_credential, is_private_key, is_sample, may_be_secret,
};
use skills_format::text::plain_text;

use super::Project;

/// Files in which agents and editors keep the variables of the programs that they start.
const SETTINGS: [&str; 8] = [
    ".mcp.json",
    "config.toml",
    "launch.json",
    "mcp.json",
    "opencode.json",
    "opencode.jsonc",
    "settings.json",
    "settings.local.json",
];

/// How much of a file is searched.
const SEARCHED_BYTES: u64 = 1 << 20;

/// What a script finds in the place of a file that holds a secret.
pub(in super::super) enum Cover {
    Unreadable,
    /// The file's other lines. Git would not work at all without its settings.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only a sandbox reads it"))]
    Text(String),
}

/// `None` if `file`, a path from the project's root, holds no secret.
pub(super) fn cover(project: &Project, file: &str, is_protected: bool) -> Option<Cover> {
    let (name, text) = (path::file_name(file), || read(project, file).unwrap_or_default());
    if name == "config" && file.split('/').any(|folder| folder == ".git") {
        let text = text();
        let public: String = text.split_inclusive('\n').filter(|line| !has_git_login(line)).collect();
        return (public != text).then_some(Cover::Text(public));
    }
    let original = Name::new(name);
    let may_be_key = match original.extension() {
        "" => name.starts_with("id_"),
        extension => ["key", "pem"].contains(&extension),
    };
    // A certificate may come before the key.
    let holds_key = || may_be_key && text().lines().any(|line| is_private_key(line.as_bytes()));
    let holds_variable = || is_protected && SETTINGS.contains(&name) && has_credential(&text(), false);
    let holds_secret = || holds_key() || holds_variable() || holds_credential(&original, file, text);
    (may_be_secret(file) || (holds_secret() && !is_sample(name))).then_some(Cover::Unreadable)
}

/// A token may stand alone before the `@` of a URL, or be part of a header.
fn has_git_login(line: &str) -> bool {
    let lower = line.to_ascii_lowercase();
    (lower.contains("http") && line.contains('@'))
        || lower.contains("extraheader")
        || has_credential(line, false)
}

/// Only a plain file of the project's is opened, since a pipe would block.
fn read(project: &Project, file: &str) -> Option<String> {
    let real = project.real(&project.root.join(file)).filter(|real| real.is_file())?;
    let mut bytes = Vec::new();
    File::open(real).ok()?.take(SEARCHED_BYTES).read_to_end(&mut bytes).ok()?;
    Some(plain_text(&bytes))
}
