//! The tool `search_skills`.

use serde_json::json;
use skills_format::limits::DESCRIPTION_CHARS;

use super::VisibleSkills;
use super::arguments::{Arguments, object, parameter};
use super::layout::entry;
use crate::{ToolAnnotations, ToolSpec};

const MATCHES: usize = 5;

const NO_MATCH: &str = "No skill matches. Try other words, in the language that the skills are written in, \
                        or call `list_skills` to see them all.";

pub(crate) fn spec() -> ToolSpec {
    let query = parameter("string", "Keywords for the task, with the tools or formats involved.");
    ToolSpec::new(
        "search_skills",
        "Find the skills that best fit a task, by the words in them. If none fits, try other words.",
        object(json!({"query": query}), &["query"]),
    )
    .annotated(ToolAnnotations::READ_ONLY)
}

/// Finding nothing is no mistake of the model's, so it is not an error.
pub(crate) fn answer(visible: VisibleSkills<'_>, arguments: Arguments<'_>) -> Result<String, String> {
    let query = arguments.text("query").trim();
    if query.is_empty() {
        return Err("the argument `query` is empty; give a few words about the task".to_owned());
    }
    let found = visible.search(query, MATCHES);
    if found.is_empty() {
        return Ok(NO_MATCH.to_owned());
    }
    Ok(found.iter().map(|skill| entry(skill, DESCRIPTION_CHARS)).collect::<Vec<_>>().join("\n"))
}
