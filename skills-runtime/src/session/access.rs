//! What a session lets a built-in tool do.

use async_trait::async_trait;

use super::Session;
use super::checklist::open_items;
use super::run::Run;
use crate::discovery::VisibleSkills;
use crate::discovery::arguments::Arguments;
use crate::runtime::builtin::SessionAccess;
use crate::{Context, SessionError, Skill, wording};

/// A session, with the run that a call started in. The session may since have gone on to another.
#[derive(Clone, Copy)]
pub(super) struct SessionRun<'a> {
    pub(super) session: &'a Session,
    pub(super) run: &'a Run,
}

impl SessionRun<'_> {
    /// The position of the skill that the argument `name` means.
    pub(super) fn position_named_in(&self, arguments: Arguments<'_>) -> Result<usize, String> {
        let reachable = self.session.state().progress.reachable(self.run);
        Ok(self.run.visible(&reachable).named_in(arguments)?.0)
    }
}

#[async_trait]
impl SessionAccess for SessionRun<'_> {
    fn context(&self) -> &Context {
        self.session.context()
    }

    fn shows_images(&self) -> bool {
        self.session.settings().shows_images
    }

    fn listed(&self) -> VisibleSkills<'_> {
        self.run.visible(&self.run.listed)
    }

    fn named_in(&self, arguments: Arguments<'_>) -> Result<&Skill, String> {
        Ok(self.run.registry.skill(self.position_named_in(arguments)?))
    }

    async fn read(&self, skill: &str) -> Result<&Skill, String> {
        let position = self.run.position(skill).ok_or_else(|| wording::unknown("skill", skill, []))?;
        self.run.registry.read(position).await.map_err(SessionError::for_model)
    }

    fn is_enabled(&self, skill: &str) -> bool {
        self.run.position(skill).is_some()
    }

    fn active_skills(&self) -> Vec<String> {
        let state = self.session.state();
        let names = state.progress.active.iter().map(|active| &active.skill);
        names.filter(|name| self.is_enabled(name)).cloned().collect()
    }

    fn activate(&self, skill: &Skill) {
        self.session.mark_active(skill, false);
    }

    fn deactivate(&self, skill: &Skill) -> bool {
        self.session.deactivate(skill.name())
    }

    fn with_notes(&self, skill: &Skill, instructions: &str) -> String {
        self.session.with_notes(skill, instructions)
    }

    fn tick(&self, skill: &Skill, id: &str, is_done: bool) -> Option<Vec<String>> {
        let mut state = self.session.state();
        let ticked =
            &mut state.progress.active.iter_mut().find(|active| active.skill == skill.name())?.ticked;
        ticked.retain(|done| done != id);
        ticked.extend(is_done.then(|| id.to_owned()));
        Some(open_items(skill, ticked).map(|item| item.id().to_owned()).collect())
    }
}
