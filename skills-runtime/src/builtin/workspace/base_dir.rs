//! What `{baseDir}` stands for in the tools that are not told which skill is meant.

use skills_format::path::BASE_DIR;

use crate::session::SessionRun;
use crate::wording::quoted;
use crate::workspace::folder_of;

/// The folder that `{baseDir}` stands for, or why it stands for none.
pub(super) async fn active_folder(session: SessionRun<'_>) -> Result<String, String> {
    const NAMED: usize = 5;
    let cause = match &session.active_skills()[..] {
        [] => "no skill is active; load the skill first".to_owned(),
        [only] => match folder_of(session.read(only).await?) {
            Some(folder) => return Ok(folder),
            None => format!("{} cannot be a folder's name", quoted(only)),
        },
        several => {
            let folders: Vec<_> =
                several.iter().take(NAMED).map(|name| quoted(&format!("skills/{name}"))).collect();
            format!(
                "{} skills are active; write the folder instead, such as {}",
                several.len(),
                folders.join(" or ")
            )
        }
    };
    Err(format!("`{BASE_DIR}` stands for the active skill's folder, but {cause}"))
}
