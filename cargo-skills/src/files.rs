//! Writes a file in one step, so that neither a reader, a full disk nor a kill can meet or leave half of it.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::Stdio;

use tempfile::NamedTempFile;

const DRAFT_PREFIX: &str = ".cargo-skills-";

/// The loader takes a name with this ending for an editor's backup, so a draft is never part of a skill.
const DRAFT_SUFFIX: &str = "~";

/// Writes a `file` that must not exist yet.
pub(crate) fn create(file: &Path, content: &[u8], is_executable: bool) -> io::Result<()> {
    create_with(file, |to| to.write_all(content), is_executable)
}

/// [`create`] for content that `write` writes piece by piece.
pub(crate) fn create_with(
    file: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
    is_executable: bool,
) -> io::Result<()> {
    let draft = draft(file, write, if is_executable { 0o777 } else { 0o666 })?;
    draft.persist_noclobber(file).map_err(|failure| failure.error)?;
    Ok(())
}

/// Gives `file` new content, and keeps its mode and its owner. A symbolic link stays, and its target is replaced.
pub(crate) fn replace(file: &Path, content: &[u8]) -> io::Result<()> {
    replace_with(file, |to| to.write_all(content))
}

/// [`replace`] for content that `write` writes piece by piece.
pub(crate) fn replace_with(file: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let file = file.canonicalize()?;
    let old = fs::metadata(&file)?;
    let draft = draft(&file, write, 0o600)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Keeps a container's root from taking the file over. Other users may not give files away.
        let _ = fchown(draft.as_file(), Some(old.uid()), Some(old.gid()));
    }
    draft.as_file().set_permissions(old.permissions())?;
    draft.persist(&file).map_err(|failure| failure.error)?;
    Ok(())
}

/// [`replace`] for a file of the user's, which is left alone if it is read-only.
pub(crate) fn edit(file: &Path, text: &str) -> io::Result<()> {
    // A rename asks only for the folder's permission.
    if fs::metadata(file)?.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    replace(file, text.as_bytes())
}

/// `text` as the input of a program. Unlike a pipe, a file needs nobody to feed it while the program runs.
pub(crate) fn as_input(text: &str) -> io::Result<Stdio> {
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    Ok(file.into())
}

/// Whether `path` is a draft, such as a killed command leaves behind.
pub(crate) fn is_draft(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(DRAFT_PREFIX) && name.ends_with(DRAFT_SUFFIX)
}

/// Removes the drafts of `file` that killed commands have left.
pub(crate) fn remove_drafts(file: &Path) {
    let (folder, prefix) = place_of_drafts(file);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(&prefix) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// The folder of the drafts of `file`, and the start of their names.
fn place_of_drafts(file: &Path) -> (&Path, String) {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // A checksum stands for the file's name, which may already be as long as a name can be.
    let name = crc32fast::hash(file.file_name().unwrap_or_default().as_encoded_bytes());
    (folder, format!("{DRAFT_PREFIX}{name:08x}-"))
}

/// A temporary file beside `file` that `write` has written. Earlier drafts of the same file are removed.
fn draft(
    file: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
    #[cfg_attr(not(unix), expect(unused))] mode: u32,
) -> io::Result<NamedTempFile> {
    remove_drafts(file);
    let (folder, prefix) = place_of_drafts(file);
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    let mut draft = builder.prefix(&prefix).suffix(DRAFT_SUFFIX).tempfile_in(folder)?;
    write(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    Ok(draft)
}
