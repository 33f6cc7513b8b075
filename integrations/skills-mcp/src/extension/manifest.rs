//! A skill's entry: its frontmatter, and the digest of each file.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use rmcp::ErrorData;
use rmcp::model::{SKILL_MD, Skill as Entry, SkillFrontmatter, SkillResource, SkillResources};
use serde_json::Value;
use skills_runtime::{Skill, SkillRuntime};

use super::{files, uri};
use crate::lock;

/// The entries made so far, for all clients. A skill is hashed when it is first asked for, not at start-up.
pub(crate) struct Manifests {
    runtime: SkillRuntime,
    by_name: Mutex<HashMap<String, Arc<Manifest>>>,
}

struct Manifest {
    /// The skill that the entry describes. A reload can put different files under the same name.
    skill: Skill,
    entry: Option<Entry>,
}

impl Manifests {
    pub(crate) fn new(runtime: SkillRuntime) -> Self {
        Self { runtime, by_name: Mutex::default() }
    }

    /// `None` for a skill that the extension cannot carry, such as one whose name breaks the specification.
    pub(super) async fn entry(&self, skill: Skill) -> Result<Option<Entry>, ErrorData> {
        let known = lock(&self.by_name).get(skill.name()).cloned();
        if let Some(known) = known.filter(|known| known.skill == skill) {
            return Ok(known.entry.clone());
        }
        let manifest = tokio::task::spawn_blocking(|| Manifest { entry: make_entry(&skill), skill }).await;
        let manifest = manifest.map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        let entry = manifest.entry.clone();
        self.keep(manifest);
        Ok(entry)
    }

    fn keep(&self, manifest: Manifest) {
        let served = self.runtime.skills();
        let mut by_name = lock(&self.by_name);
        by_name.insert(manifest.skill.name().to_owned(), Arc::new(manifest));
        if by_name.len() > served.len() {
            by_name.retain(|name, _| served.find(name).is_some());
        }
    }
}

fn make_entry(skill: &Skill) -> Option<Entry> {
    let name = skill.name();
    let files = files::all(skill).map(|(path, bytes)| SkillResource::from_bytes(uri::of(name, path), bytes));
    let entry =
        Entry::new(uri::of(name, SKILL_MD), frontmatter(skill), SkillResources::Files(files.collect()));
    let checked = entry.validate().inspect_err(|error| {
        tracing::warn!(skill = name, %error, "the skill is left out of the Skills extension");
    });
    checked.is_ok().then_some(entry)
}

/// The frontmatter exactly as YAML reads it, untrimmed, since the client compares it with the file.
fn frontmatter(skill: &Skill) -> SkillFrontmatter {
    let mut fields = match skill.frontmatter() {
        Value::Object(fields) => fields,
        _ => serde_json::Map::new(),
    };
    // YAML makes a number of `name: 404`, but the entry must hold text.
    let mut text = |key, as_typed: &str| match fields.remove(key) {
        Some(Value::String(text)) => text,
        _ => as_typed.to_owned(),
    };
    let mut frontmatter =
        SkillFrontmatter::new(text("name", skill.name()), text("description", skill.description()));
    frontmatter.extra = fields;
    frontmatter
}
