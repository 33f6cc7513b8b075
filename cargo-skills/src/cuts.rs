//! What the catalogue's budget cuts from a set, for `list` to mark.

use std::collections::HashMap;

use serde::Serialize;
use skills_runtime::{SkillDiscoveryToolset, SkillSet};

use crate::output::counted;

/// What happens to a skill that does not fit whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Cut {
    Shortened,
    Omitted,
}

impl Cut {
    pub(crate) fn mark(self) -> &'static str {
        match self {
            Self::Shortened => "[shortened] ",
            Self::Omitted => "[left out] ",
        }
    }
}

pub(crate) struct Cuts {
    budget: usize,
    by_name: HashMap<String, Cut>,
}

impl Cuts {
    /// Asks the runtime's own catalogue, so that the two cannot disagree.
    pub(crate) fn new(set: &SkillSet, budget: usize) -> Self {
        let catalog = SkillDiscoveryToolset::new(set).with_catalog_budget(budget).catalog();
        let shortened = catalog.shortened().map(|name| (name.to_owned(), Cut::Shortened));
        let omitted = catalog.omitted().map(|name| (name.to_owned(), Cut::Omitted));
        Self { budget, by_name: shortened.chain(omitted).collect() }
    }

    pub(crate) fn of(&self, skill: &str) -> Option<Cut> {
        self.by_name.get(skill).copied()
    }

    /// A line for under the table, with a line break before it, or nothing if all skills fit.
    pub(crate) fn summary(&self) -> String {
        if self.by_name.is_empty() {
            return String::new();
        }
        let count = |cut| self.by_name.values().filter(|&&other| other == cut).count();
        format!(
            "\nTo fit its budget of {}, the catalogue has {} shortened and {} left out",
            counted(self.budget, "token"),
            counted(count(Cut::Shortened), "description"),
            counted(count(Cut::Omitted), "skill"),
        )
    }
}
