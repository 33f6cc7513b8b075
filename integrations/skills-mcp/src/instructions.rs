//! The instructions that a client gets for its model.

use skills_runtime::{RECOMMENDED_SKILL_INSTRUCTIONS, Session};

/// Claude Code keeps only this much.
const KEPT_BYTES: usize = 2048;

/// No description holds this, since the catalogue escapes `<`.
const CATALOG_END: &str = "</available_skills>";

/// What follows the catalogue, such as the program's own text, goes before the names if it is no longer than this.
const MOVED_BYTES: usize = 512;

/// The session's system prompt. If a client may cut it short, the names of the skills go before the catalogue.
pub(crate) fn of(session: &Session, own: &str) -> String {
    let prompt = session.system_prompt(own);
    let Some(rest) =
        prompt.strip_prefix(RECOMMENDED_SKILL_INSTRUCTIONS).filter(|_| prompt.len() > KEPT_BYTES)
    else {
        return prompt;
    };
    let after_catalog = rest.find(CATALOG_END).map_or("", |start| &rest[start + CATALOG_END.len()..]);
    let notes = if after_catalog.len() <= MOVED_BYTES { after_catalog } else { "" };
    format!("{}{}", opening(session, notes), &rest[..rest.len() - notes.len()])
}

/// How to find and load a skill, the `notes`, then as many names as fit.
fn opening(session: &Session, notes: &str) -> String {
    let can_search = session.tools().iter().any(|tool| tool.name() == "search_skills");
    let finders = if can_search { "`search_skills` or `list_skills`" } else { "`list_skills`" };
    let skills = session.skills();
    let rest = |count: usize| format!(" and {count} more.");
    let mut opening = format!(
        "{RECOMMENDED_SKILL_INSTRUCTIONS}{notes}\n\nCall {finders} to learn what a skill is for. Their names:"
    );
    let room = KEPT_BYTES - rest(skills.len()).len();

    // With `name-format` allowed, a name could pass for more instructions.
    let plain = skills.names().filter(|name| name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)));
    let mut listed = 0;
    for name in plain {
        let separator = if listed == 0 { " " } else { ", " };
        if opening.len() + separator.len() + name.len() > room {
            break;
        }
        opening.extend([separator, name]);
        listed += 1;
    }
    opening + &if listed == skills.len() { ".".to_owned() } else { rest(skills.len() - listed) }
}
