//! `list` and `show`, which print the skills in the program itself.

use serde_json::{Value, json};
use skills_runtime::{Resource, Skill, SkillSet};

use super::output::{Format, columns};

pub(super) fn list(skills: &SkillSet, format: Format) -> Result<(), String> {
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let rows: Vec<_> =
        skills.iter().map(|skill| (skill.name().to_owned(), one_line(skill.description()))).collect();
    format.print(&columns(&rows), &skills.iter().map(summary).collect())
}

pub(super) fn show(skills: &SkillSet, name: &str, format: Format) -> Result<(), String> {
    let Some(skill) = skills.find(name) else {
        let names: Vec<&str> = skills.names().collect();
        return Err(format!("there is no skill {name:?}; the skills are: {}", names.join(", ")));
    };
    let mut json = summary(skill);
    json["source"] = skill.source().into();
    format.print(skill.source(), &json)
}

fn summary(skill: &Skill) -> Value {
    let resources: Vec<&str> = skill.resources().map(Resource::path).collect();
    json!({"name": skill.name(), "description": skill.description(), "resources": resources})
}
