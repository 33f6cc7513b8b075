//! Where a skill came from, and what that lets it do. A manifest or the program says so, never the skill.

use crate::record::{self, Field, values};
use crate::sort;

/// The default is a trusted skill that was not fetched.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Provenance {
    /// Whether the skill's text may affect only that skill.
    pub is_untrusted: bool,
    /// The program's tools that it may offer although it is untrusted.
    pub tools: Vec<String>,
    /// Whether it may replace a trusted skill although it is untrusted.
    pub overrides: bool,
    /// The name of its source in a manifest.
    pub source: Option<String>,
    /// If that source is fetched, its URL without credentials, or the path of its archive.
    pub url: Option<String>,
    /// That source's locked commit.
    pub commit: Option<String>,
    /// The record of the skill of an earlier source that it overrides.
    pub replaced: Option<String>,
}

impl Provenance {
    /// The fields of a record that hold a provenance.
    pub const FIELDS: [Field; 6] =
        [Field::Untrusted, Field::GrantedTools, Field::Overrides, Field::Source, Field::Url, Field::Commit];

    /// Completes a `record` that has all other fields.
    pub(crate) fn append_to(&self, record: &mut String) {
        if self.is_untrusted {
            record::append(record, Field::Untrusted, [""]);
            record::append(record, Field::GrantedTools, &self.tools);
            record::append(record, Field::Overrides, self.overrides.then_some(""));
        }
        record::append(record, Field::Source, &self.source);
        record::append(record, Field::Url, &self.url);
        record::append(record, Field::Commit, &self.commit);
        if let Some(replaced) = &self.replaced {
            *record = replacing(record, replaced);
        }
    }
}

/// The tools that the skill with this record offers, if the program has them.
pub fn offered_tools(record: &str) -> impl Iterator<Item = &str> {
    let is_trusted = is_trusted(record);
    let is_granted =
        move |tool: &&str| is_trusted || values(record, Field::GrantedTools).any(|own| own == *tool);
    values(record, Field::AllowedTools).map(record::tool_name).filter(is_granted)
}

/// The guardrails that it puts on its [`guarded_tools`]. An untrusted skill's own are not among them.
pub fn tool_guardrails(record: &str) -> impl Iterator<Item = &str> {
    values(record, if is_trusted(record) { Field::Guardrails } else { Field::KeptGuardrails })
}

/// The tools that it lists, if it is trusted, and those of any trusted skill that it replaced.
pub fn guarded_tools(record: &str) -> impl Iterator<Item = &str> {
    let own = is_trusted(record).then(|| offered_tools(record));
    own.into_iter().flatten().chain(values(record, Field::GuardedTools))
}

/// The record of a skill that takes the place of `replaced`, and keeps its guardrails on the program's tools.
pub fn replacing(record: &str, replaced: &str) -> String {
    let mut result = record.to_owned();
    let is_new = |field, name: &str| !values(record, field).any(|own| own == name);
    let kept = |field| tool_guardrails(replaced).filter(move |name| is_new(field, name));
    record::append(&mut result, Field::Guardrails, kept(Field::Guardrails));
    if !is_trusted(record) {
        record::append(&mut result, Field::KeptGuardrails, kept(Field::KeptGuardrails));
    }
    // Another skill may still offer a tool that the replacement drops.
    let mut tools: Vec<&str> =
        guarded_tools(replaced).filter(|tool| is_new(Field::GuardedTools, tool)).collect();
    sort::by(&mut tools, Ord::cmp);
    tools.dedup();
    record::append(&mut result, Field::GuardedTools, tools);
    result
}

/// Whether the skill with this record is trusted.
pub fn is_trusted(record: &str) -> bool {
    values(record, Field::Untrusted).next().is_none()
}
