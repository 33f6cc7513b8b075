//! Unpacks a skill's ZIP in memory.

use std::io::Cursor;

use skills_format::archive::{Archive, ArchivedFile};
use skills_runtime::Resource;

/// The skill's files, by their paths from its folder.
pub(super) fn unpack(bytes: &[u8]) -> Result<Vec<Resource>, String> {
    let mut archive = Archive::open(Cursor::new(bytes))?;
    let entries = archive.files().to_vec();
    let root = root(&entries)?;
    let mut files = Vec::new();
    for (position, entry) in entries.iter().enumerate() {
        let Some(path) = entry.path.strip_prefix(root) else { continue };
        if entry.is_link {
            return Err(format!("{:?} is a symbolic link", entry.path));
        }
        let bytes = archive.read(position).map_err(|reason| format!("{:?}: {reason}", entry.path))?;
        let file = Resource::new(path, bytes);
        files.push(if entry.is_executable { file.executable() } else { file });
    }
    Ok(files)
}

/// The shallowest folder with a `SKILL.md`, as a prefix of the paths in it.
fn root(entries: &[ArchivedFile]) -> Result<&str, String> {
    let depth = |folder: &str| folder.matches('/').count();
    let mut folders: Vec<&str> = entries
        .iter()
        .map(|entry| entry.path.split_at(entry.path.rfind('/').map_or(0, |slash| slash + 1)))
        .filter_map(|(folder, file)| file.eq_ignore_ascii_case("SKILL.md").then_some(folder))
        .collect();
    folders.sort_by_key(|&folder| (depth(folder), folder));
    folders.dedup();
    match folders[..] {
        [] => Err("it has no SKILL.md".to_owned()),
        [first, second, ..] if depth(first) == depth(second) => {
            Err(format!("it has more than one skill, in {first:?} and {second:?}"))
        }
        [first, ..] => Ok(first),
    }
}
