//! Reads the public skills that the requests are about.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use skills_format::limits::DESCRIPTION_CHARS;
use skills_format::{CheckedSkill, DiskTree, Level, Options, Rule, check};
use skills_runtime::{Skill, SkillBuilder, SkillError, SkillSet};

use super::data;

/// The skills of all the listed repositories, as one set.
pub(super) struct Corpus {
    pub(super) set: SkillSet,
    /// The repository of each skill, by its name.
    pub(super) origins: BTreeMap<String, &'static str>,
}

impl Corpus {
    /// Reads the clones in `folder`, each named `owner+name`. Of skills with one name, the first is kept.
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let (mut skills, mut origins) = (Vec::new(), BTreeMap::new());
        for repository in data::repositories() {
            let clone = folder.join(repository.replace('/', "+"));
            let found = check(&DiskTree::new(&clone), &tolerant()).skills;
            if found.is_empty() {
                bail!("there are no skills in {}; clone {repository} there", clone.display());
            }
            for skill in found.iter().filter_map(|skill| rebuilt(skill).ok()) {
                origins.entry(skill.name().to_owned()).or_insert_with(|| {
                    skills.push(skill);
                    repository
                });
            }
        }
        Ok(Self { set: SkillSet::new(skills)?, origins })
    }
}

/// A broken link does not make a skill harder to find.
fn tolerant() -> Options {
    let lowerable = Rule::ALL.iter().filter(|rule| rule.default_level() != Level::Forbid);
    let levels = lowerable.map(|rule| (Level::Allow, rule.name().to_owned())).collect();
    Options { levels, ..Options::default() }
}

fn rebuilt(skill: &CheckedSkill) -> Result<Skill, SkillError> {
    let description: String = skill.fields.description.chars().take(DESCRIPTION_CHARS).collect();
    let builder =
        Skill::builder(&skill.fields.name, description).instructions(&skill.source[skill.body.clone()]);
    skill.fields.tags.iter().fold(builder, SkillBuilder::tag).build()
}
