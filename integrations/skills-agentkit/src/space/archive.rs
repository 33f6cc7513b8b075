//! Unpacks a skill's ZIP in memory, within the loader's limits.

use std::io::{Cursor, Read};

use skills_runtime::{Loader, Resource};
use zip::ZipArchive;

/// The longest path allowed. The loader stores the path of every folder above a file, so a long one takes far more
/// memory than it does in a ZIP.
const PATH_BYTES: usize = 1024;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// A file as the archive's directory describes it.
struct Entry {
    index: usize,
    path: String,
    size: u64,
    is_executable: bool,
}

/// The skill's files, by their paths from its folder. Nothing is inflated until the whole directory has passed.
pub(super) fn unpack(bytes: &[u8]) -> Result<Vec<Resource>, String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| error.to_string())?;
    let entries = entries(&mut archive)?;
    let root = root(&entries)?;
    let inside = entries.iter().filter_map(|entry| Some((entry, entry.path.strip_prefix(root)?)));
    inside
        .map(|(entry, path)| {
            let bytes =
                inflate(&mut archive, entry).map_err(|reason| format!("{:?}: {reason}", entry.path))?;
            let file = Resource::new(path, bytes);
            Ok(if entry.is_executable { file.executable() } else { file })
        })
        .collect()
}

fn entries(archive: &mut Archive<'_>) -> Result<Vec<Entry>, String> {
    if archive.has_duplicate_names() {
        return Err("two of its files have one path".to_owned());
    }
    let (mut entries, mut total) = (Vec::new(), 0);
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(|error| error.to_string())?;
        // Many tools write UTF-8 without setting the flag that says so.
        let name = str::from_utf8(file.name_raw()).map_err(|_| "a file's name is not UTF-8")?;
        let path = plain(name).ok_or_else(|| format!("{name:?} leaves the skill's folder"))?;
        if file.is_dir() || path.starts_with("__MACOSX/") {
            continue;
        }
        if path.len() > PATH_BYTES {
            return Err(format!("a path in it is longer than {PATH_BYTES} bytes"));
        }
        if file.is_symlink() {
            return Err(format!("{name:?} is a symbolic link"));
        }
        if file.size() > Loader::MAX_FILE_BYTES {
            return Err(format!("{name:?} is larger than {} bytes", Loader::MAX_FILE_BYTES));
        }
        total += file.size();
        if total > Loader::MAX_TREE_BYTES {
            return Err(format!("its files are larger than {} bytes in all", Loader::MAX_TREE_BYTES));
        }
        if entries.len() == Loader::MAX_SKILL_FILES {
            return Err(format!("it has over {} files", Loader::MAX_SKILL_FILES));
        }
        let is_executable = file.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        entries.push(Entry { index, path, size: file.size(), is_executable });
    }
    Ok(entries)
}

/// `name` with `/` between its names, unless it is absolute or climbs. Some Windows tools write backslashes.
fn plain(name: &str) -> Option<String> {
    let has_drive = matches!(name.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    let names: Vec<&str> = name.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).collect();
    (!has_drive && !name.starts_with(['/', '\\']) && !names.contains(&"..")).then(|| names.join("/"))
}

/// The shallowest folder with a `SKILL.md`, as a prefix of the paths in it.
fn root(entries: &[Entry]) -> Result<&str, String> {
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

/// The limits were checked against the declared size, so data beyond that size is refused.
fn inflate(archive: &mut Archive<'_>, entry: &Entry) -> Result<Vec<u8>, String> {
    let file = archive.by_index(entry.index).map_err(|error| error.to_string())?;
    let mut bytes = Vec::new();
    file.take(entry.size + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    if bytes.len() as u64 > entry.size {
        return Err("it is larger than the archive declares".to_owned());
    }
    Ok(bytes)
}
