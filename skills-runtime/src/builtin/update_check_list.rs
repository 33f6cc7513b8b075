//! The tool `update_check_list`.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{BuiltinCall, BuiltinTool, Definition, normalize_name};
use crate::discovery::arguments::{Arguments, name_parameter, object, parameter};
use crate::session::SessionRun;
use crate::tool::ToolError;
use crate::wording::{self, quoted};
use crate::{ChecklistItem, Skill, ToolAnnotations, ToolOutput, ToolSpec};

pub(super) fn definition() -> Definition {
    let properties = json!({
        "name": name_parameter(),
        "id": parameter("string", "The item's id."),
        "done": parameter("boolean", "False to open the item again."),
    });
    let description = "Tick an item on a skill's checklist, once it is done.";
    let spec = ToolSpec::new("update_check_list", description, object(properties, &["name", "id"]))
        .annotated(ToolAnnotations::READ_ONLY.with_read_only(false));
    Definition {
        needs_skill: Some(|skill| skill.checklist().next().is_some()),
        is_stateful: true,
        skill_note,
        ..Definition::new(&UpdateCheckList, spec)
    }
}

#[derive(Debug)]
struct UpdateCheckList;

#[async_trait]
impl BuiltinTool for UpdateCheckList {
    async fn normalize(&self, session: SessionRun<'_>, arguments: &mut Value) -> Result<(), String> {
        let skill = normalize_name(session, arguments)?;
        arguments["id"] = item_id(skill, Arguments(arguments).text("id"))?.into();
        arguments["done"] = arguments["done"].as_bool().unwrap_or(true).into();
        Ok(())
    }

    async fn run(&self, call: &BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
        let skill = call.session.named_in(call.arguments)?;
        let (id, is_done) = (call.arguments.text("id"), call.arguments.0["done"] == true);
        let inactive = || format!("the skill {} is not in use yet", quoted(skill.name()));
        let open = call.session.tick(skill, id, is_done).ok_or_else(inactive)?;
        if open.is_empty() {
            return Ok(ToolOutput::new("The checklist is complete."));
        }
        let open: Vec<String> = open.iter().map(|id| quoted(id)).collect();
        Ok(ToolOutput::new(format!("Still open: {}", open.join(", "))))
    }
}

/// The id of the item that has `written` as its id, or else as its text.
fn item_id<'a>(skill: &'a Skill, written: &str) -> Result<&'a str, String> {
    let ids = || skill.checklist().map(|item| item.id());
    let by_text = || skill.checklist().find(|item| item.text() == written).map(|item| item.id());
    let id = ids().find(|&id| id == written).or_else(by_text);
    id.ok_or_else(|| wording::unknown("checklist item", written, ids()))
}

/// The checklist as the model is shown it. Ticks are left out, so that they never change the system prompt.
fn skill_note(skill: &Skill) -> String {
    let line = |item: ChecklistItem<'_>| match (json!(item.id()), item.text()) {
        (id, text) if id == text => format!("- id {id}"),
        (id, text) => format!("- id {id}: {text}"),
    };
    let lines: Vec<String> = skill.checklist().map(line).collect();
    if lines.is_empty() {
        return String::new();
    }
    let name = quoted(skill.name());
    format!(
        "Checklist. As you finish each item, call `update_check_list` with the name {name} and its id.\n{}",
        lines.join("\n")
    )
}
