//! The rules on the values of a skill's fields, whether they were read from a file or set in code.

use std::collections::HashSet;

use crate::fields::Fields;
use crate::limits::{COMPATIBILITY_CHARS, DESCRIPTION_CHARS};
use crate::name;

/// A field whose value breaks a rule. Each text is the end of a sentence about the field, and says why.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Flaw {
    /// The name is not valid.
    Name(String),
    /// The description is too long.
    Description(String),
    /// `compatibility` is too long.
    Compatibility(String),
    /// The checklist item at this index has the id of an earlier one.
    RepeatedId(usize),
}

/// Every flaw of `fields`, in the order of the fields.
pub fn flaws(fields: &Fields) -> Vec<Flaw> {
    let compatibility = fields.compatibility.as_deref().unwrap_or_default();
    let mut ids = HashSet::new();
    let repeats = fields.checklist.iter().enumerate().filter(|(_, (id, _))| !ids.insert(id));

    let mut flaws = Vec::new();
    flaws.extend(name::flaw(&fields.name).map(Flaw::Name));
    flaws.extend(too_long(&fields.description, DESCRIPTION_CHARS).map(Flaw::Description));
    flaws.extend(too_long(compatibility, COMPATIBILITY_CHARS).map(Flaw::Compatibility));
    flaws.extend(repeats.map(|(index, _)| Flaw::RepeatedId(index)));
    flaws
}

fn too_long(text: &str, limit: usize) -> Option<String> {
    let length = text.chars().count();
    (length > limit).then(|| format!("has {length} characters, over the limit of {limit}"))
}
