//! The steps that a skill asks the model to confirm.

use super::{Session, SessionRun};
use crate::{ChecklistItem, Skill};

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
    /// The items that the model has not ticked on the active skills' checklists. It is free to leave them open.
    pub fn open_items(&self) -> Vec<OpenItem> {
        let state = self.state();
        let mut items = Vec::new();
        for active in &state.progress.active {
            let Some(position) = state.run.position(&active.skill) else { continue };
            items.extend(open_items(state.run.registry.skill(position), &active.ticked).map(|item| {
                OpenItem {
                    skill: active.skill.clone(),
                    id: item.id().to_owned(),
                    text: item.text().to_owned(),
                }
            }));
        }
        items
    }
}

impl SessionRun<'_> {
    /// Ticks or unticks a checklist item, and gives the ids that are still open. `None` if the skill is not active.
    pub(crate) fn tick(self, skill: &Skill, id: &str, is_done: bool) -> Option<Vec<String>> {
        let mut state = self.session.state();
        let ticked =
            &mut state.progress.active.iter_mut().find(|active| active.skill == skill.name())?.ticked;
        ticked.retain(|done| done != id);
        ticked.extend(is_done.then(|| id.to_owned()));
        Some(open_items(skill, ticked).map(|item| item.id().to_owned()).collect())
    }
}

fn open_items<'a>(skill: &'a Skill, ticked: &'a [String]) -> impl Iterator<Item = ChecklistItem<'a>> {
    skill.checklist().filter(|item| !ticked.iter().any(|id| id == item.id()))
}
