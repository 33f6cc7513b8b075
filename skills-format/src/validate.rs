//! The rules on the values of a skill's fields, whether they were read from a file or set in code.

use std::collections::HashSet;
use std::fmt;

use crate::fields::Fields;
use crate::limits::{COMPATIBILITY_CHARS, DESCRIPTION_CHARS};
use crate::name;

/// A field whose value breaks a rule.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Flaw {
    /// The name is not valid. Holds the end of a sentence that says why.
    Name(String),
    /// The description is too long.
    Description(TooLong),
    /// `compatibility` is too long.
    Compatibility(TooLong),
    /// The checklist item at this index has the id of an earlier one.
    RepeatedId(usize),
}

/// A length over its limit. `Display` gives the end of a sentence about the field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TooLong {
    length: usize,
    limit: usize,
}

impl TooLong {
    fn of(text: &str, limit: usize) -> Option<Self> {
        let length = text.chars().count();
        (length > limit).then_some(Self { length, limit })
    }
}

impl fmt::Display for TooLong {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "has {} characters, over the limit of {}", self.length, self.limit)
    }
}

/// Every flaw of `fields`, in the order of the fields.
pub fn flaws(fields: &Fields) -> Vec<Flaw> {
    let compatibility = fields.compatibility.as_deref().unwrap_or_default();
    let mut ids = HashSet::new();
    let repeats = fields.checklist.iter().enumerate().filter(|(_, (id, _))| !ids.insert(id));

    let mut flaws = Vec::new();
    flaws.extend(name::flaw(&fields.name).map(Flaw::Name));
    flaws.extend(TooLong::of(&fields.description, DESCRIPTION_CHARS).map(Flaw::Description));
    flaws.extend(TooLong::of(compatibility, COMPATIBILITY_CHARS).map(Flaw::Compatibility));
    flaws.extend(repeats.map(|(index, _)| Flaw::RepeatedId(index)));
    flaws
}
