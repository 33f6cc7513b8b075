//! The steps that a skill asks the model to confirm.

use serde_json::json;

use super::Session;
use super::run::Run;
use crate::arguments::Arguments;
use crate::wording::{self, quoted};
use crate::{ChecklistItem, Skill, ToolSpec};

/// A checklist item of an active skill that the model has not ticked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OpenItem {
    skill: String,
    id: String,
    text: String,
}

impl OpenItem {
    /// The skill's name.
    pub fn skill(&self) -> &str {
        &self.skill
    }

    /// The item's id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What is to be done.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl Session {
    /// What the model has not ticked on the checklists of the active skills. Nothing forces it to.
    pub fn open_items(&self) -> Vec<OpenItem> {
        let state = self.state();
        let mut items = Vec::new();
        for active in &state.progress.active {
            let Some(position) = state.run.position(&active.skill) else { continue };
            items.extend(open(state.run.roster.skill(position), &active.ticked).map(|item| OpenItem {
                skill: active.skill.clone(),
                id: item.id().to_owned(),
                text: item.text().to_owned(),
            }));
        }
        items
    }

    /// The answer of `update_check_list`.
    pub(super) fn tick(&self, run: &Run, arguments: Arguments<'_>) -> Result<String, String> {
        let skill = run.roster.skill(self.named_in(run, arguments)?);
        let written = arguments.identifier("id")?;
        let is_done = arguments.optional_flag("done")?.unwrap_or(true);
        let ids = || skill.checklist().map(|item| item.id());
        let by_text = || skill.checklist().find(|item| item.text() == written).map(|item| item.id());
        let id = ids().find(|&id| id == written).or_else(by_text);
        let id = id.ok_or_else(|| wording::unknown("checklist item", &written, ids()))?;

        let mut state = self.state();
        let active = state.progress.active.iter_mut().find(|active| active.skill == skill.name());
        let ticked = &mut active
            .ok_or_else(|| format!("the skill {} is not in use yet", quoted(skill.name())))?
            .ticked;
        ticked.retain(|done| done != id);
        ticked.extend(is_done.then(|| id.to_owned()));
        let open: Vec<String> = open(skill, ticked).map(|item| quoted(item.id())).collect();
        Ok(if open.is_empty() {
            "The checklist is complete.".to_owned()
        } else {
            format!("Still open: {}", open.join(", "))
        })
    }
}

fn open<'a>(skill: &'a Skill, ticked: &'a [String]) -> impl Iterator<Item = ChecklistItem<'a>> {
    skill.checklist().filter(|item| !ticked.iter().any(|id| id == item.id()))
}

/// The checklist as the model is shown it. Ticks are left out, so that they never change the system prompt.
pub(super) fn briefing(skill: &Skill) -> String {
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

pub(crate) fn spec() -> ToolSpec {
    let parameters = json!({
        "type": "object",
        "properties": {
            "name": {"type": "string", "description": "The skill's name."},
            "id": {"type": "string", "description": "The item's id."},
            "done": {"type": "boolean", "description": "False to open the item again."},
        },
        "required": ["name", "id"],
    });
    ToolSpec::new("update_check_list", "Tick an item on a skill's checklist, once it is done.", parameters)
}
