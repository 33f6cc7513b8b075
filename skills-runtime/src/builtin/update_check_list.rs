//! The tool `update_check_list`.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::normalize_name;
use crate::discovery::arguments::{Arguments, name_parameter, object, parameter};
use crate::runtime::builtin::{BuiltinCall, BuiltinTool, Definition, SessionAccess};
use crate::runtime::{BuildError, Settings};
use crate::tool::ToolError;
use crate::wording::{self, quoted};
use crate::{ChecklistItem, Skill, SkillRuntimeBuilder, ToolAnnotations, ToolOutput, ToolSpec};

struct Checklists(bool);

impl SkillRuntimeBuilder {
    /// Shows the model an active skill's checklist, and offers `update_check_list` to tick it.
    pub fn checklist(mut self, is_on: bool) -> Self {
        self.settings.extend(Checklists(is_on));
        self
    }
}

#[derive(Debug)]
pub(super) struct UpdateCheckList;

#[async_trait]
impl BuiltinTool for UpdateCheckList {
    fn set_up(&self, settings: &mut Settings) -> Result<Option<Definition>, BuildError> {
        let is_on = matches!(settings.extensions.get(), Some(Checklists(true)));
        Ok(is_on.then(|| Definition {
            needs_skill: Some(|skill| skill.checklist().next().is_some()),
            is_stateful: true,
            skill_note,
            ..Definition::new(spec())
        }))
    }

    async fn normalize(&self, session: &dyn SessionAccess, arguments: &mut Value) -> Result<(), String> {
        let skill = normalize_name(session, arguments)?;
        arguments["id"] = item_id(skill, Arguments(arguments).text("id"))?.into();
        arguments["done"] = arguments["done"].as_bool().unwrap_or(true).into();
        Ok(())
    }

    async fn run(&self, call: BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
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

fn spec() -> ToolSpec {
    let properties = json!({
        "name": name_parameter(),
        "id": parameter("string", "The item's id."),
        "done": parameter("boolean", "False to open the item again."),
    });
    let description = "Tick an item on a skill's checklist, once it is done.";
    ToolSpec::new("update_check_list", description, object(properties, &["name", "id"]))
        .annotated(ToolAnnotations::READ_ONLY.with_read_only(false))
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
