//! `/`-separated paths inside a skill or a tree.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// The name of the file that makes a folder a skill.
pub const SKILL_FILE: &str = "SKILL.md";

/// The conventional name of a manifest.
pub const MANIFEST_FILE: &str = "skills.toml";

/// The name of the lock beside [`MANIFEST_FILE`].
pub const LOCK_FILE: &str = "skills.lock";

/// The folder beside a manifest that has a copy of each fetched source.
pub const VENDOR_FOLDER: &str = "vendor/skills";

/// The folder in which a project keeps its own skills, by convention.
pub const OWN_FOLDER: &str = "skills";

/// The folder of a skill that holds its tests. It is in no set, so that no model reads the answers.
pub const EVALS_FOLDER: &str = "evals";

/// The name of an installed skill's record, and of the installer's own folder. The loader leaves both out.
pub const INSTALL_RECORD: &str = ".skills-install";

/// The folder in which `cargo skills add` and `update` put unchecked files. The loader leaves it out.
pub const UPDATE_STAGING: &str = ".skills-update";

/// The placeholder with which instructions refer to their own folder.
pub const BASE_DIR: &str = "{baseDir}";

/// Claude Code's spelling of [`BASE_DIR`].
pub const CLAUDE_SKILL_DIR: &str = "${CLAUDE_SKILL_DIR}";

/// The placeholder with which a skill of a Claude Code plugin refers to the plugin's folder.
pub const PLUGIN_ROOT: &str = "${CLAUDE_PLUGIN_ROOT}";

/// The name of the variable in [`PLUGIN_ROOT`].
pub const PLUGIN_VARIABLE: &str = "CLAUDE_PLUGIN_ROOT";

/// The folder in a fetched skill that has the files from elsewhere in its repository. Locks hold paths below it.
pub const SHARED_FOLDER: &str = "_repository";

/// The folder in a fetched skill that stands for [`PLUGIN_ROOT`].
pub const PLUGIN_FILES: &str = "_repository/plugin";

/// With a number after it, the folder in a fetched skill that stands for as many `..`.
pub const PARENT_FILES: &str = "_repository/up";

/// Where a fetched skill has what `path` means, if that leads out of the skill's folder or starts at [`PLUGIN_ROOT`].
pub fn shared(path: &str) -> Option<String> {
    if let Some((PLUGIN_ROOT | "$CLAUDE_PLUGIN_ROOT", rest)) = path.split_once(['/', '\\']) {
        return Some(join(PLUGIN_FILES, &resolve("", rest)?));
    }
    let (mut steps_up, mut names) = (0_usize, Vec::new());
    for name in path.split(['/', '\\']) {
        match name {
            "" | "." | BASE_DIR | CLAUDE_SKILL_DIR | "$CLAUDE_SKILL_DIR" => {}
            ".." => steps_up += usize::from(names.pop().is_none()),
            _ => names.push(name),
        }
    }
    (steps_up > 0).then(|| join(&format!("{PARENT_FILES}{steps_up}"), &names.join("/")))
}

/// Whether a file or folder of this name is a tool's by-product, and so part of no skill.
pub fn is_junk_name(name: &str) -> bool {
    const JUNK: [&str; 9] = [
        INSTALL_RECORD,
        UPDATE_STAGING,
        ".git",
        "node_modules",
        "__pycache__",
        ".venv",
        ".DS_Store",
        "__MACOSX",
        "Thumbs.db",
    ];
    // The side files of macOS, Emacs and Vim, and Python's bytecode.
    let is_side_file = matches!(
        name.as_bytes(),
        [b'.', b'_' | b'#', ..]
            | [b'#', .., b'#']
            | [.., b'~']
            | [.., b'.', b's', b'w', b'p' | b'o']
            | [.., b'.', b'p', b'y', b'c']
    );
    is_side_file || JUNK.contains(&name)
}

/// Follows `path`, as a person or a model would write it, from the folder `from`.
///
/// Understands `.`, `..`, backslashes and a leading `{baseDir}`. Gives `None` if it climbs above the top.
pub fn resolve(from: &str, path: &str) -> Option<String> {
    let mut names: Vec<&str> = from.split('/').filter(|name| !name.is_empty()).collect();
    for (index, name) in path.split(['/', '\\']).enumerate() {
        match name {
            "" | "." => {}
            // Also after `./`, so that the result never starts with one, and resolving it again changes nothing.
            BASE_DIR | CLAUDE_SKILL_DIR if index == 0 || names.is_empty() => {}
            ".." => drop(names.pop()?),
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}

/// Appends `name` to `folder`, either of which may be empty.
pub fn join(folder: &str, name: &str) -> String {
    let separator = if folder.is_empty() || name.is_empty() || folder.ends_with('/') { "" } else { "/" };
    [folder, separator, name].concat()
}

/// What is left of `path` below `folder`, if it lies there. The empty folder is the top.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// Whether `path`, from a skill's folder, is in its [`EVALS_FOLDER`].
pub fn is_in_evals(path: &str) -> bool {
    below(EVALS_FOLDER, path).is_some()
}

/// `path` as a `/`-separated one from the real folder `root`, even if it is absolute.
pub fn relative(root: &Path, path: &Path) -> String {
    let base = root.ancestors().enumerate().find_map(|(up, base)| Some((up, path.strip_prefix(base).ok()?)));
    let (up, rest) = base.filter(|_| path.is_absolute()).unwrap_or((0, path));
    let names = rest.components().filter(|name| *name != Component::CurDir);
    let path: PathBuf = std::iter::repeat_n(Component::ParentDir, up).chain(names).collect();
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The last name in `path`.
pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// All but the last name in `path`.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// Each step on the way to `path`: `a`, `a/b` and `a/b/c` for `a/b/c`.
pub fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path])
}

/// Whether `path` ends in a dot and `extension`, in any letter case.
pub fn has_extension(path: &str, extension: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case(extension))
}

/// Whether two paths differ at most in how accents are composed, which no reader can see.
pub fn look_the_same(a: &str, b: &str) -> bool {
    a == b || (!a.is_ascii() && !b.is_ascii() && a.nfc().eq(b.nfc()))
}

/// Whether a file that starts with `bytes` names its own interpreter.
pub fn has_shebang(bytes: &[u8]) -> bool {
    bytes.starts_with(b"#!")
}

/// Whether `path` names something below a folder, with no step that a system could read as a way out.
pub fn is_plain(path: &str) -> bool {
    let is_special = |c| c == '\0' || c == '\\' || (cfg!(windows) && c == ':');
    path.split('/').all(|name| !matches!(name, "" | "." | "..") && !name.contains(is_special))
}

/// Whether `name` can be the name of one folder. With `name-format` allowed, a skill's need not.
pub fn is_plain_name(name: &str) -> bool {
    is_plain(name) && !name.contains('/')
}
