//! Which skills are active, and how they become so.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use super::run::Run;
use super::snapshot::Active;
use super::{Session, SessionRun};
use crate::{Activation, SessionError, Skill, SkillSet, UnknownSkill};

impl Session {
    /// Activates an enabled skill, hidden or not, as for a slash command.
    ///
    /// Gives the instructions for the program to pass on. They are not added to the system prompt.
    ///
    /// # Errors
    /// If no enabled skill has the name, or it cannot be read from the runtime's source.
    pub async fn activate(&self, name: &str) -> Result<String, SessionError> {
        let run = self.run();
        let enabled = run.visible(&run.enabled).skills().map(Skill::name);
        let position = run.position(name).ok_or_else(|| UnknownSkill::new(name, enabled))?;
        let skill = self.activate_at(&run, position, false).await?;
        Ok(SessionRun { session: self, run: &run }.instructions_of(skill))
    }

    /// Deactivates a skill, and says whether it was active. Its checklist starts again.
    ///
    /// Its instructions leave the system prompt, and under [`OnLoad`](Activation::OnLoad) its tools are hidden
    /// again. In the other modes a call of one of its tools activates it again.
    pub fn deactivate(&self, name: &str) -> bool {
        let progress = &mut self.state().progress;
        let was_active = progress.is_active(name);
        progress.active.retain(|active| active.skill != name);
        if was_active && self.settings().activation == Activation::Eager {
            progress.deactivated.insert(name.to_owned());
        }
        was_active
    }

    /// The skills that the model may find in this run: those that are enabled and not hidden.
    pub fn skills(&self) -> SkillSet {
        let run = self.run();
        run.registry.subset(&run.listed)
    }

    /// The skills that [`activate`](Self::activate) takes in this run: those that are enabled, hidden or not.
    pub fn enabled_skills(&self) -> SkillSet {
        let run = self.run();
        run.registry.subset(&run.enabled)
    }

    /// A number that changes when [`enabled_skills`](Self::enabled_skills) does, and is far cheaper to compare.
    ///
    /// It means nothing outside this session.
    pub fn skills_revision(&self) -> u64 {
        let run = self.run();
        let revisions = run.registry.overview.revisions.iter().zip(run.enabled.iter());
        revisions.filter(|&(_, &is_enabled)| is_enabled).fold(0, |all, (revision, _)| all ^ revision)
    }

    /// One of [`skills`](Self::skills), read whole if it comes from a source. It is not activated.
    ///
    /// # Errors
    /// If the model may find no skill of that name, or the skill cannot be read from the runtime's source.
    pub async fn skill(&self, name: &str) -> Result<Skill, SessionError> {
        let run = self.run();
        let listed = run.visible(&run.listed).skills().map(Skill::name);
        let position = run.position(name).filter(|&position| run.listed[position]);
        run.registry.read(position.ok_or_else(|| UnknownSkill::new(name, listed))?).await.cloned()
    }

    /// The enabled skills that are active, in the order in which they were last loaded.
    pub fn active_skills(&self) -> Vec<String> {
        SessionRun { session: self, run: &self.run() }.active_skills()
    }

    /// The enabled skills that are active and offer `tool`, in the order of their names.
    pub fn active_skills_offering(&self, tool: &str) -> Vec<String> {
        let state = self.state();
        let run = &state.run;
        let offering = run.registry.tool(tool).into_iter().flat_map(|tool| &tool.skills);
        offering
            .filter(|&&position| run.enabled[position])
            .map(|&position| run.registry.skill(position).name())
            .filter(|name| state.progress.is_active(name))
            .map(str::to_owned)
            .collect()
    }

    /// Activates a skill unless it is active. `in_prompt` is false if the caller hands the instructions over.
    pub(super) async fn activate_at<'a>(
        &self,
        run: &'a Run,
        position: usize,
        in_prompt: bool,
    ) -> Result<&'a Skill, SessionError> {
        let skill = run.registry.read(position).await?;
        self.mark_active(skill, in_prompt);
        Ok(skill)
    }

    pub(super) fn mark_active(&self, skill: &Skill, in_prompt: bool) {
        {
            let progress = &mut self.state().progress;
            if let Some(index) = progress.active.iter().position(|active| active.skill == skill.name()) {
                // Loading it again makes it the latest, unless that would reorder the system prompt.
                if !in_prompt && !progress.active[index].in_prompt {
                    progress.active[index..].rotate_left(1);
                }
                return;
            }
            progress.deactivated.remove(skill.name());
            progress.active.push(Active { skill: skill.name().to_owned(), in_prompt, ticked: Vec::new() });
        }
        for hook in &self.settings().hooks {
            if panic::catch_unwind(AssertUnwindSafe(|| hook(self.context(), skill))).is_err() {
                tracing::warn!(skill = skill.name(), "the `on_skill_activated` hook panicked");
            }
        }
    }

    /// Reads the skills that a run starts with, since `system_prompt` is not async and cannot read them itself.
    pub(super) async fn prepare(&self) -> Result<(), SessionError> {
        let (run, mut wanted) = self.active(|_| true);
        if self.settings().activation == Activation::Eager {
            let state = self.state();
            let is_deactivated =
                |position| state.progress.deactivated.contains(run.registry.skill(position).name());
            wanted.extend(
                (0..run.listed.len()).filter(|&position| run.listed[position] && !is_deactivated(position)),
            );
        }
        let mut outcome = Ok(());
        for position in wanted {
            outcome = outcome.and(self.activate_at(&run, position, true).await.map(drop));
        }
        outcome
    }

    /// [`prepare`](Self::prepare), but a skill that cannot be read is only logged. A call of one of its tools reads
    /// it again, and is refused if that fails too.
    pub(super) async fn prepare_or_warn(&self) {
        if let Err(error) = self.prepare().await {
            tracing::warn!(%error, "a skill is missing from the system prompt");
        }
    }

    /// The current run, and the positions of its enabled skills that are active and pass `test`.
    pub(super) fn active(&self, test: fn(&Active) -> bool) -> (Arc<Run>, Vec<usize>) {
        let state = self.state();
        let active = state.progress.active.iter().filter(|active| test(active));
        (state.run.clone(), active.filter_map(|active| state.run.position(&active.skill)).collect())
    }
}
