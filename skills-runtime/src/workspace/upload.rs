//! The user's files, none of which takes the place of another.

use std::io::{self, ErrorKind};

use skills_format::path;

use super::layout::UPLOADS;
use super::{Workspace, invalid};
use crate::wording::quoted;

impl Workspace {
    /// Puts one of the user's files in `uploads`, and gives its path, for you to tell the model.
    ///
    /// If the name is taken, the file gets another: `sales-2.csv` for a second `sales.csv`.
    ///
    /// # Errors
    /// If `name` is not a plain relative path, or the file cannot be written.
    pub async fn upload(&self, name: &str, bytes: impl Into<Vec<u8>>) -> io::Result<String> {
        if !path::is_plain(name) {
            return Err(invalid(format!("{} cannot be the name of a file in `{UPLOADS}`", quoted(name))));
        }
        let _editing = self.editing.lock().await;
        let (mut path, mut number) = (path::join(UPLOADS, name), 1);
        while self.is_taken(&path).await? {
            number += 1;
            path = path::join(UPLOADS, &numbered(name, number));
        }
        self.write(&path, bytes).await?;
        Ok(path)
    }

    /// Asks the file system and not a listing, since only it knows whether it tells upper from lower case.
    async fn is_taken(&self, path: &str) -> io::Result<bool> {
        match self.read_up_to(path, 0).await {
            Ok(_) => Ok(true),
            Err(error) => match error.kind() {
                ErrorKind::FileTooLarge | ErrorKind::IsADirectory => Ok(true),
                ErrorKind::NotFound => Ok(false),
                _ => Err(error),
            },
        }
    }
}

/// The number goes before the first dot that does not start the file's name, so that `.tar.gz` stays whole.
fn numbered(name: &str, number: u64) -> String {
    let start = name.rfind('/').map_or(0, |slash| slash + 1);
    let dot = name.match_indices('.').map(|(at, _)| at).find(|&at| at > start);
    let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
    format!("{stem}-{number}{extension}")
}
