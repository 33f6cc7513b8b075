//! Skills as prompts, which a user calls by name.

mod input;
mod template;

use rmcp::ErrorData;
use rmcp::model::{GetPromptRequestParams, GetPromptResult, ListPromptsResult, Prompt, PromptMessage, Role};
use skills_format::yaml_text;
use skills_runtime::{Skill, SkillSet};

use self::input::{Input, Parameters};
use crate::client::Client;
use crate::conversation::Request;
use crate::page::page;

pub(crate) fn list(
    skills: &SkillSet,
    client: Client,
    cursor: Option<String>,
) -> Result<ListPromptsResult, ErrorData> {
    let (skills, next_cursor) = page(skills.iter(), |skill| skill.name(), cursor)?;
    let describe = |skill: &Skill| {
        Prompt::new(skill.name(), Some(skill.description()), Some(Parameters::of(skill, client).describe()))
    };
    let prompts = skills.into_iter().filter(|skill| is_for_users(skill)).map(describe).collect();
    Ok(ListPromptsResult { next_cursor, ..ListPromptsResult::with_all_items(prompts) })
}

/// Activates the skill, so that its tools and files are there for the model that gets its instructions.
pub(crate) async fn get(
    session: &Request,
    skills: &SkillSet,
    client: Client,
    params: GetPromptRequestParams,
) -> Result<GetPromptResult, ErrorData> {
    let unknown = || ErrorData::invalid_params(format!("there is no prompt {:?}", params.name), None);
    let skill = skills.find(&params.name).filter(|skill| is_for_users(skill)).ok_or_else(unknown)?;
    let input = Parameters::of(skill, client).read(&params.arguments.unwrap_or_default())?;
    let instructions = session.activate(skill.name()).await.map_err(|error| crate::unreadable(&error))?;
    session.mark_instructions_sent(skill);

    let instructions = if instructions.is_empty() { skill.description() } else { &instructions };
    let text = if client == Client::OpenCode && template::is_active_in_opencode(instructions) {
        referral(session, skill, &input)?
    } else {
        template::fill(instructions, &input)
    };
    let message = PromptMessage::new_text(Role::User, text);
    Ok(GetPromptResult::new(vec![message]).with_description(skill.description()))
}

/// Sends the model to `load_skill`, for instructions that the client would rewrite, or run outside the sandbox.
fn referral(session: &Request, skill: &Skill, input: &Input) -> Result<String, ErrorData> {
    let text = format!("Call `load_skill` with the name {:?}, and follow its instructions.", skill.name());
    if !session.can_load_skills() || template::is_active_in_opencode(&text) {
        return Err(ErrorData::invalid_request("this client would rewrite the skill's instructions", None));
    }
    Ok(template::fill(&text, input))
}

fn is_for_users(skill: &Skill) -> bool {
    let value = &skill.frontmatter()["user-invocable"];
    yaml_text::flag(&value.as_str().map_or_else(|| value.to_string(), str::to_owned)) != Some(false)
}
