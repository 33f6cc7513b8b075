//! Finds skills that could not be told apart.

use std::collections::HashMap;

use super::diagnostic::{Diagnostic, Place, code};
use super::reporter::Reporter;
use super::rule::Rule;
use super::skill::CheckedSkill;
use crate::name;

/// The names, and perhaps the enum variants, that earlier skills took.
pub(crate) struct Taken<'a> {
    variant: Option<fn(&str) -> String>,
    names: HashMap<String, &'a CheckedSkill>,
    variants: HashMap<String, &'a CheckedSkill>,
}

impl<'a> Taken<'a> {
    pub(crate) fn new(variant: Option<fn(&str) -> String>) -> Self {
        Self { variant, names: HashMap::new(), variants: HashMap::new() }
    }

    /// Takes the name of `skill`, and reports it if another has it.
    pub(crate) fn claim(&mut self, skill: &'a CheckedSkill, reporter: &mut Reporter<'_>) {
        let name = &skill.fields.name;
        let (first, message) = if let Some(first) = take(&mut self.names, &name::normalized(name), skill) {
            (first, format!("two skills are named {}", code(name)))
        } else if let Some(variant) = self.variant.map(|variant| variant(name))
            && let Some(first) = take(&mut self.variants, &variant, skill)
        {
            (
                first,
                format!(
                    "{} and {} both become the variant `{variant}`",
                    code(&first.fields.name),
                    code(name)
                ),
            )
        } else {
            return;
        };
        let other = reporter.shown(&first.file);
        let help = format!("rename this one or the one in {other}, or leave one out with `exclude`");
        let mut diagnostic =
            Diagnostic::new(Rule::DuplicateName, message, help).at(&skill.source, skill.name_span.clone());
        let mut related = Place::within(&first.source, first.name_span.clone());
        related.path = Some(other);
        diagnostic.0.related = Some(related);
        reporter.report(&skill.file, diagnostic);
    }
}

/// Gives the earlier holder of `key`, or else makes `skill` its holder.
fn take<'a>(
    holders: &mut HashMap<String, &'a CheckedSkill>,
    key: &str,
    skill: &'a CheckedSkill,
) -> Option<&'a CheckedSkill> {
    let holder = *holders.entry(key.to_owned()).or_insert(skill);
    (holder.file != skill.file).then_some(holder)
}
