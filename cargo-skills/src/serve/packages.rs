//! `--sync`.

use anyhow::{Result, ensure};
use skills_runtime::__private::{Environments, synced};
use skills_runtime::SkillSet;

use crate::{needs, output};

pub(super) fn install(set: &SkillSet) -> Result<()> {
    let (environments, mut failed) = (Environments::in_cache(), Vec::new());
    for (name, synced) in set.iter().filter_map(|skill| Some((skill.name(), synced(skill)?))) {
        if let Err(error) = needs::install(name, synced, &environments) {
            output::error(&format!("`{name}`: {error:#}"));
            failed.push(name.to_owned());
        }
    }
    ensure!(failed.is_empty(), "the packages of {} could not be installed", output::some_of(&failed));
    Ok(())
}
