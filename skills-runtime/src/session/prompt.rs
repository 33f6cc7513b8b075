//! The text that a session gives the model: the system prompt, and the instructions of active skills.

use std::sync::Arc;

use super::route::Target;
use super::run::Run;
use super::{Session, SessionRun};
use crate::discovery::{load, paragraphs};
use crate::{Skill, SkillCatalog, wording};

impl Session {
    /// The system prompt for the next request: discovery's part if that is on, `base`, then the active skills.
    ///
    /// Within a run it only grows at its end, unless a skill is deactivated, so a provider's prompt cache holds.
    pub fn system_prompt(&self, base: &str) -> String {
        let (run, active) = self.active(|active| active.in_prompt);
        let opening = if run.registry.has_discovery {
            let catalog = self.catalog_of(&run);
            self.warn_if_cut(&catalog);
            catalog.prompt(base)
        } else {
            base.to_owned()
        };
        let sections = sections(&run, &active, |skill| with_notes(&run, skill, &bare_instructions(skill)));
        let heading = if sections.is_empty() { "" } else { "## Available Skills" };
        paragraphs([opening.as_str()].into_iter().chain(self.prompt_notes()).chain([heading, &sections]))
    }

    /// What the model must be given again after you have compacted the conversation's history.
    ///
    /// These are the active skills whose instructions it got in a message, by loading them or from
    /// [`activate`](Self::activate). The others are in the system prompt. It is empty if there are none.
    pub fn active_instructions(&self) -> String {
        let (run, active) = self.active(|active| !active.in_prompt);
        sections(&run, &active, |skill| SessionRun { session: self, run: &run }.instructions_of(skill))
    }

    /// The catalogue that discovery puts in the system prompt, and what its budget cut from it.
    pub fn catalog(&self) -> SkillCatalog {
        self.catalog_of(&self.run())
    }

    /// [`SkillDiscoveryToolset::catalog_for`](crate::SkillDiscoveryToolset::catalog_for), of the skills that this
    /// session may see in its current run, counted with the runtime's token counter.
    ///
    /// The work, which at first includes building the index, does not hold up the executor. The model needs
    /// [`discovery`](crate::SkillRuntimeBuilder::discovery) to load the skills that it is shown.
    #[cfg(feature = "search")]
    pub async fn catalog_for(&self, request: &str, tokens: usize) -> SkillCatalog {
        let (run, request) = (self.run(), request.to_owned());
        let budget = crate::discovery::Budget { tokens, ..self.settings().budget.clone() };
        let fit = move || SkillCatalog::for_request(run.visible(&run.listed), &request, &budget);
        crate::tool::callback::off_thread(fit).await
    }

    /// What the built-in tools that are offered add to the system prompt. Related tools share a note.
    fn prompt_notes(&self) -> Vec<&'static str> {
        let mut notes = Vec::new();
        for target in self.state().offered(self.settings()) {
            if let Target::Builtin(definition) = target
                && !notes.contains(&definition.prompt_note)
            {
                notes.push(definition.prompt_note);
            }
        }
        notes
    }

    /// Logs the first catalogue of a runtime that does not fit its budget.
    fn warn_if_cut(&self, catalog: &SkillCatalog) {
        let (shortened, omitted) = (catalog.shortened().len(), catalog.omitted().len());
        if shortened + omitted > 0 && self.0.runtime.is_first_cut_catalog() {
            tracing::warn!(
                shortened,
                omitted,
                budget = self.settings().budget.tokens,
                "the catalogue is over its budget, so descriptions are shortened or skills left out; \
                 `Session::catalog` names them. Raise `catalog_budget`, or use `Session::catalog_for`"
            );
        }
    }

    fn catalog_of(&self, run: &Run) -> SkillCatalog {
        let overview = &run.registry.overview;
        let fit = || SkillCatalog::new(run.visible(&run.listed), &self.settings().budget);
        if Arc::ptr_eq(&run.listed, &overview.unhidden) {
            overview.catalog.get_or_init(fit).clone()
        } else {
            fit()
        }
    }
}

impl SessionRun<'_> {
    /// What the model is given when `skill` is activated in a message.
    pub(crate) fn instructions_of(self, skill: &Skill) -> String {
        let text = if self.run.registry.has_discovery {
            load::instructions(skill)
        } else {
            bare_instructions(skill)
        };
        with_notes(self.run, skill, &text)
    }
}

/// The instructions of `skill` without the list of its files.
fn bare_instructions(skill: &Skill) -> String {
    load::with_what_did_not_run(skill, skill.instructions())
}

/// `instructions`, followed by each built-in tool's note on `skill`.
fn with_notes(run: &Run, skill: &Skill, instructions: &str) -> String {
    let notes: Vec<String> = run.registry.builtins().map(|tool| (tool.skill_note)(skill)).collect();
    // In reverse, so that the checklist comes last.
    paragraphs([instructions].into_iter().chain(notes.iter().rev().map(String::as_str)))
}

/// The `text` of each skill at `positions` that has any, under a heading with its name.
fn sections(run: &Run, positions: &[usize], text: impl Fn(&Skill) -> String) -> String {
    let skills = positions.iter().map(|&position| run.registry.skill(position));
    let texts = skills.map(|skill| (skill.name(), text(skill))).filter(|(_, text)| !text.is_empty());
    let sections = texts.map(|(name, text)| format!("### {}\n\n{text}", wording::escaped(name)));
    sections.collect::<Vec<_>>().join("\n\n")
}
