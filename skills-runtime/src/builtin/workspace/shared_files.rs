//! Leads the paths in a command to the files that a fetched skill has from elsewhere in its repository.

use skills_format::path::{self, BASE_DIR, CLAUDE_SKILL_DIR, PLUGIN_FILES, PLUGIN_ROOT, PLUGIN_VARIABLE};

use crate::Skill;
use crate::session::SessionRun;
use crate::wording::quoted;
use crate::workspace::folder_of;

/// The workspace's folder that [`PLUGIN_ROOT`] stands for in `command`, if an active skill has files of its plugin.
pub(super) async fn plugin_folder(session: SessionRun<'_>, command: &str) -> Result<Option<String>, String> {
    let mut skills = Vec::new();
    for name in session.active_skills() {
        skills.extend(Some(session.read(&name).await?).filter(|skill| has_folder(skill, PLUGIN_FILES)));
    }
    // Of several skills, those that have the first file in the command are meant. They may all have the same.
    let file = command
        .split(ends_word)
        .find_map(|word| path::shared(word).filter(|_| word.contains(PLUGIN_VARIABLE)));
    let content = |skill: &Skill| Some(skill.resource(file.as_ref()?)?.bytes().to_vec());
    if skills.iter().any(|skill| content(skill).is_some()) {
        skills.retain(|skill| content(skill).is_some());
        skills.dedup_by_key(|skill| content(skill));
    }
    let mut folders = skills.into_iter().filter_map(folder_of).map(|own| path::join(&own, PLUGIN_FILES));
    match (folders.next(), folders.next()) {
        (Some(first), Some(second)) => Err(format!(
            "`{PLUGIN_ROOT}` has a meaning for several active skills; write the folder instead, such as {} or {}",
            quoted(&first),
            quoted(&second)
        )),
        (only, _) => Ok(only),
    }
}

/// Whether `command` uses the variable for the plugin's folder, and does not set it.
pub(super) fn needs_plugin_folder(command: &str) -> bool {
    command.contains(PLUGIN_VARIABLE) && !command.contains(&format!("{PLUGIN_VARIABLE}="))
}

/// `command`, with each path that climbs out of the one active skill's folder led to its copy of that file.
pub(super) async fn with_shared_paths(session: SessionRun<'_>, command: &str) -> Result<String, String> {
    let active = session.active_skills();
    let ([only], true) = (&active[..], command.contains("}/../")) else { return Ok(command.to_owned()) };
    let skill = session.read(only).await?;
    let led = command.split_inclusive(ends_word).map(|piece| {
        let word = piece.trim_end_matches(ends_word);
        let start = [BASE_DIR, CLAUDE_SKILL_DIR].into_iter().find(|start| word.starts_with(start));
        let shared =
            path::shared(word).filter(|shared| skill.resource(shared).is_some() || has_folder(skill, shared));
        start.zip(shared).map_or_else(
            || piece.to_owned(),
            |(start, shared)| format!("{start}/{shared}{}", &piece[word.len()..]),
        )
    });
    Ok(led.collect())
}

fn has_folder(skill: &Skill, folder: &str) -> bool {
    skill.resources().any(|file| path::below(folder, file.path()).is_some())
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || "'\";|&()<>".contains(c)
}
