//! The instructions that a client gets for its model, fitted to what clients keep.

use skills_runtime::{RECOMMENDED_SKILL_INSTRUCTIONS, Session, SkillDiscoveryToolset, SkillSet};

use crate::client::Client;

/// Codex may keep only the first line, and only this much of it.
const FIRST_LINE_BYTES: usize = 240;

/// The most room that the catalogue leaves for what follows it, such as the program's own text.
const NOTES_BYTES: usize = 1500;

/// The session's system prompt, under a line that names the skills. `None` if there is nothing to say.
///
/// The catalogue is shortened so that the client keeps all of it. `own` is the program's text.
pub(crate) fn of(session: &Session, own: &str, client: Client) -> Option<String> {
    let (prompt, catalog, skills) = (session.system_prompt(own), session.catalog(), session.skills());
    let Some(notes) = prompt.strip_prefix(&format!("{RECOMMENDED_SKILL_INSTRUCTIONS}\n\n{}", catalog.text()))
    else {
        return (!prompt.is_empty()).then_some(prompt);
    };
    let first_line = names(
        "Before a task that one of these skills covers, call `load_skill` with its name:",
        &skills,
        FIRST_LINE_BYTES,
    );
    let opening = format!("{first_line}\n\n{RECOMMENDED_SKILL_INSTRUCTIONS}\n\n");
    let room = client.instructions_limit().saturating_sub(opening.len() + notes.len().min(NOTES_BYTES));
    let listing = if catalog.text().len() <= room { catalog.text() } else { &shortened(&skills, room) };
    Some(format!("{opening}{listing}{notes}"))
}

/// A catalogue of at most `room` bytes. Descriptions shrink, and then go, before any skill is left out.
fn shortened(skills: &SkillSet, room: usize) -> String {
    let toolset = SkillDiscoveryToolset::new(skills).with_token_counter(str::len).with_catalog_budget(room);
    let catalog = toolset.catalog();
    if catalog.omitted().len() == 0 {
        return catalog.text().to_owned();
    }
    names(
        "There is no room here to describe the skills, so look up any that may fit. Their names:",
        skills,
        room,
    )
}

/// One line of at most `room` bytes: `lead`, and as many names as fit.
fn names(lead: &str, skills: &SkillSet, room: usize) -> String {
    let ending = |listed: usize| match skills.len() - listed {
        0 => ".".to_owned(),
        rest => format!(" and {rest} more, which `list_skills` shows."),
    };
    // Odd names are left out. Where `name-format` is allowed, one could read as further instructions.
    let plain = skills.names().filter(|name| name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)));
    let (mut line, mut listed) = (lead.to_owned(), 0);
    // The longest line that fits with its ending. The search goes on past one that does not, since the ending
    // shrinks to a full stop with the last name.
    let mut best = (line.len(), 0);
    for name in plain {
        line.extend([if listed == 0 { " " } else { ", " }, name]);
        listed += 1;
        if line.len() > room {
            break;
        }
        if line.len() + ending(listed).len() <= room {
            best = (line.len(), listed);
        }
    }
    line.truncate(best.0);
    line + &ending(best.1)
}
