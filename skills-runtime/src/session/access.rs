//! A session as one call sees it, which is also how a built-in tool reaches it.

use super::Session;
use super::run::Run;
use crate::discovery::VisibleSkills;
use crate::discovery::arguments::Arguments;
use crate::runtime::Settings;
use crate::{SessionError, Skill, wording};

/// A session, with the run that a call started in. The session may since have gone on to another.
#[derive(Clone, Copy)]
pub(crate) struct SessionRun<'a> {
    pub(super) session: &'a Session,
    pub(super) run: &'a Run,
}

impl<'a> SessionRun<'a> {
    pub(crate) fn settings(self) -> &'a Settings {
        self.session.settings()
    }

    /// The skills that the model may find.
    pub(crate) fn listed(self) -> VisibleSkills<'a> {
        self.run.visible(&self.run.listed)
    }

    /// The skill that the argument `name` means. One from a source may lack its resources.
    pub(crate) fn named_in(self, arguments: Arguments<'_>) -> Result<&'a Skill, String> {
        Ok(self.run.registry.skill(self.position_named_in(arguments)?))
    }

    pub(super) fn position_named_in(self, arguments: Arguments<'_>) -> Result<usize, String> {
        let reachable = self.session.state().progress.reachable(self.run);
        Ok(self.run.visible(&reachable).named_in(arguments)?.0)
    }

    /// An enabled skill, with its instructions and resources.
    pub(crate) async fn read(self, skill: &str) -> Result<&'a Skill, String> {
        let position = self.run.position(skill).ok_or_else(|| wording::unknown("skill", skill, []))?;
        self.run.registry.read(position).await.map_err(SessionError::for_model)
    }

    /// The names of the enabled skills that are active.
    pub(crate) fn active_skills(self) -> Vec<String> {
        let state = self.session.state();
        let names = state.progress.active.iter().map(|active| &active.skill);
        names.filter(|name| self.run.position(name).is_some()).cloned().collect()
    }

    /// Activates a skill whose instructions the caller has given to the model.
    pub(crate) fn activate(self, skill: &Skill) {
        self.session.mark_active(skill, false);
    }

    /// Gives false if the skill was not active.
    pub(crate) fn deactivate(self, skill: &Skill) -> bool {
        self.session.deactivate(skill.name())
    }
}
