//! Skills as prompts, which a user calls by name.

mod input;
mod template;

use rmcp::ErrorData;
use rmcp::model::{GetPromptRequestParams, GetPromptResult, ListPromptsResult, Prompt, PromptMessage, Role};
use skills_runtime::{Session, Skill, SkillSet};

use self::input::Parameters;
use crate::conversation::Request;
use crate::page::page;

pub(crate) fn list(
    session: &Session,
    with_hidden: bool,
    cursor: Option<String>,
) -> Result<ListPromptsResult, ErrorData> {
    let skills = skills(session, with_hidden);
    let (skills, next_cursor) = page(skills.iter(), |skill| skill.name(), cursor)?;
    let describe = |skill: &Skill| {
        Prompt::new(skill.name(), Some(skill.description()), Some(Parameters::of(skill).describe()))
    };
    let prompts = skills.into_iter().filter(|skill| is_for_users(skill)).map(describe).collect();
    Ok(ListPromptsResult { next_cursor, ..ListPromptsResult::with_all_items(prompts) })
}

/// Activates the skill, so that its tools and files are there for the model that gets its instructions.
pub(crate) async fn get(
    session: &Request,
    with_hidden: bool,
    params: GetPromptRequestParams,
) -> Result<GetPromptResult, ErrorData> {
    let skills = skills(session, with_hidden);
    let unknown = || ErrorData::invalid_params(format!("there is no prompt {:?}", params.name), None);
    let skill = skills.find(&params.name).filter(|skill| is_for_users(skill)).ok_or_else(unknown)?;
    let input = Parameters::of(skill).read(&params.arguments.unwrap_or_default())?;
    let instructions = session.activate(skill.name()).await.map_err(|error| crate::unreadable(&error))?;
    session.mark_instructions_sent(skill);

    let instructions = if instructions.is_empty() { skill.description() } else { &instructions };
    let message = PromptMessage::new_text(Role::User, template::fill(instructions, &input));
    Ok(GetPromptResult::new(vec![message]).with_description(skill.description()))
}

fn skills(session: &Session, with_hidden: bool) -> SkillSet {
    if with_hidden { session.enabled_skills() } else { session.skills() }
}

fn is_for_users(skill: &Skill) -> bool {
    let value = &skill.frontmatter()["user-invocable"];
    value != false && value != "false"
}
