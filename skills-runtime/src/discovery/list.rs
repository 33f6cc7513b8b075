//! The tool `list_skills`.

use std::collections::HashSet;

use serde_json::json;
use skills_format::limits::DESCRIPTION_CHARS;

use super::VisibleSkills;
use super::arguments::{Arguments, parameter};
use super::layout::entry;
use crate::{Skill, ToolAnnotations, ToolSpec, wording};

const SKILLS_PER_PAGE: usize = 25;

pub(crate) fn spec() -> ToolSpec {
    let properties = json!({
        "tag": parameter("string", "Only skills with this tag."),
        "page": parameter("integer", "The page, from 1."),
    });
    ToolSpec::new(
        "list_skills",
        "List the available skills with their descriptions, a page at a time.",
        json!({"type": "object", "properties": properties}),
    )
    .annotated(ToolAnnotations::READ_ONLY)
}

pub(crate) fn answer(visible: VisibleSkills<'_>, arguments: Arguments<'_>) -> Result<String, String> {
    let tag = Some(arguments.text("tag").trim()).filter(|tag| !tag.is_empty());
    let page = arguments.count("page").max(1);
    let has_tag =
        |skill: &&Skill| tag.is_none_or(|tag| skill.tags().any(|own| own.eq_ignore_ascii_case(tag)));
    let skills: Vec<&Skill> = visible.skills().filter(has_tag).collect();
    if skills.is_empty() {
        let tags: HashSet<&str> = visible.skills().flat_map(Skill::tags).collect();
        return match tag {
            Some(tag) => Err(wording::unknown("tag", tag, tags) + "; leave `tag` out to list every skill"),
            None => Ok("There are no skills.".to_owned()),
        };
    }

    let pages = skills.len().div_ceil(SKILLS_PER_PAGE);
    let Some(shown) = skills.chunks(SKILLS_PER_PAGE).nth(page - 1) else {
        return Err(format!("there is no page {page}; the last is {pages}"));
    };
    let more = (page < pages)
        .then(|| format!("[Page {page} of {pages}. Call again with page {} for more.]", page + 1));
    Ok(shown.iter().map(|skill| entry(skill, DESCRIPTION_CHARS)).chain(more).collect::<Vec<_>>().join("\n"))
}
