//! The answers of `read_file`, `write_file` and `edit_file`.

use std::io::{self, ErrorKind};

use super::Workspace;
use crate::arguments::Arguments;
use crate::discovery::read::page_of_file;
use crate::governed::session::Attempt;
use crate::wording::{escaped_path, quoted};

/// The largest file that these tools read. A model can still look into a larger one with `bash`.
const FILE_BYTES: u64 = 16 << 20;

pub(super) async fn read(workspace: &Workspace, arguments: Arguments<'_>) -> Attempt {
    let (path, offset) = (arguments.text("path")?, arguments.optional_count("offset")?.unwrap_or(0));
    let content = match workspace.read_up_to(path, FILE_BYTES).await {
        Err(error) if error.kind() == ErrorKind::IsADirectory => {
            let lines = |paths: Vec<String>| paths.iter().map(|path| escaped_path(path)).collect::<Vec<_>>();
            workspace.list(path).await.map(|paths| lines(paths).join("\n").into_bytes())
        }
        read => read,
    };
    content.map_or_else(|error| blame(&error), |bytes| page_of_file(path, &bytes, offset).map(Ok))
}

pub(super) async fn write(workspace: &Workspace, arguments: Arguments<'_>) -> Attempt {
    let (path, content) = (arguments.text("path")?, arguments.text("content")?);
    let _turn = workspace.editing.lock().await;
    save(workspace, path, content, format!("Wrote {} bytes to {}.", content.len(), quoted(path))).await
}

pub(super) async fn edit(workspace: &Workspace, arguments: Arguments<'_>) -> Attempt {
    let path = arguments.text("path")?;
    let (mut old, mut new) =
        (arguments.text("old_string")?.to_owned(), arguments.text("new_string")?.to_owned());
    let everywhere = arguments.optional_flag("replace_all")?.unwrap_or(false);
    if old.is_empty() || old == new {
        return Err("`old_string` must be neither empty nor the same as `new_string`".to_owned());
    }

    let _turn = workspace.editing.lock().await;
    let text = match workspace.read_up_to(path, FILE_BYTES).await {
        Ok(bytes) => String::from_utf8(bytes).map_err(|_| format!("{} is not UTF-8 text", quoted(path)))?,
        Err(error) => return blame(&error),
    };
    // Models write LF, whatever the file has.
    if text.contains("\r\n") && text.matches("\r\n").count() == text.matches('\n').count() {
        [old, new] = [old, new].map(|piece| piece.replace("\r\n", "\n").replace('\n', "\r\n"));
    }
    match text.matches(&old).count() {
        0 => {
            Err(format!("`old_string` is not in {}; read the file, and copy the text exactly", quoted(path)))
        }
        count @ 2.. if !everywhere => {
            Err(format!("`old_string` occurs {count} times; add the text around it, or set `replace_all`"))
        }
        count if count.saturating_mul(new.len()) as u64 > FILE_BYTES => {
            Err(format!("the edit would make the file larger than {FILE_BYTES} bytes"))
        }
        count => {
            let done = format!("Replaced {count} in {}.", quoted(path));
            save(workspace, path, &text.replace(&old, &new), done).await
        }
    }
}

async fn save(workspace: &Workspace, path: &str, content: &str, done: String) -> Attempt {
    workspace.write(path, content).await.map_or_else(|error| blame(&error), |()| Ok(Ok(done)))
}

/// A wrong path is the model's mistake. Anything else, such as a full disk, is the tool's failure.
fn blame(error: &io::Error) -> Attempt {
    match error.kind() {
        ErrorKind::NotFound
        | ErrorKind::InvalidInput
        | ErrorKind::InvalidFilename
        | ErrorKind::PermissionDenied
        | ErrorKind::IsADirectory
        | ErrorKind::NotADirectory
        | ErrorKind::FileTooLarge => Err(error.to_string()),
        _ => Ok(Err(error.to_string())),
    }
}
