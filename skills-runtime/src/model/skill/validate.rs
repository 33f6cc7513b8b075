//! What keeps a skill that is made in code from being saved as a folder and read back.

use skills_format::governance::KEYS;
use skills_format::path::{self, SKILL_FILE};
use skills_format::validate::{self, Flaw};

use super::SkillBuilder;

impl SkillBuilder {
    /// The first thing that is wrong, as a clause about the skill.
    pub(super) fn flaw(&self) -> Option<String> {
        let fields = &self.fields;
        let is_field = |key: &str| key == "tags" || key.starts_with("governance.");
        let flaw = if let Some(flaw) = validate::flaws(fields).first() {
            describe(flaw)
        } else if fields.description.is_empty() {
            "its description is empty".to_owned()
        } else if fields.checklist.iter().any(|(id, text)| id.is_empty() || text.is_empty()) {
            CHECKLIST_RULE.to_owned()
        } else if let Some(key) = KEYS.iter().find(|key| !(key.is_valid)(self.governance)) {
            format!("its `{}` must be {}", key.name, key.expected)
        } else if let Some((key, _)) = fields.metadata.iter().find(|(key, _)| is_field(key)) {
            format!("its metadata {key:?} would be read back as a field; set that with the builder's method")
        } else {
            let path = self.resources.keys().find(|path| !self.can_hold(path))?;
            format!("{path:?} is not a plain path below its folder, or clashes with another file")
        };
        Some(flaw)
    }

    fn can_hold(&self, resource: &str) -> bool {
        let is_file = |path: &str| path == SKILL_FILE || self.resources.contains_key(path);
        path::is_plain(resource)
            && resource != SKILL_FILE
            && !resource.match_indices('/').any(|(end, _)| is_file(&resource[..end]))
    }
}

const CHECKLIST_RULE: &str = "each checklist item needs a text and an id of its own";

fn describe(flaw: &Flaw) -> String {
    match flaw {
        Flaw::Name(flaw) => format!("its name {flaw}"),
        Flaw::Description(flaw) => format!("its description {flaw}"),
        Flaw::Compatibility(flaw) => format!("its compatibility {flaw}"),
        Flaw::RepeatedId(_) => CHECKLIST_RULE.to_owned(),
    }
}
