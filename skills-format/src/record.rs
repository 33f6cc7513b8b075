//! A skill's text fields, packed into one string.
//!
//! An embedded skill points at its record in a pack, and allocates nothing for its dozen strings and lists. Skills
//! built in code or loaded at run time use the same form, which leaves a single implementation of every accessor.
//!
//! A record is a run of `<tag><length>:<text>` entries, as in `n7:weathert3:web`. No other version reads it, so
//! the format may change with any release.

use std::borrow::Cow;
use std::fmt::Write;
use std::iter;

use crate::provenance::Provenance;

/// What an entry of a record holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
#[expect(missing_docs, reason = "each stands for the like-named member of `Fields` or `Provenance`")]
pub enum Field {
    Name = b'n',
    Description = b'd',
    WhenToUse = b'w',
    License = b'l',
    Compatibility = b'c',
    Version = b'v',
    Author = b'a',
    Tags = b't',
    AllowedTools = b'o',
    Guardrails = b'g',
    Checklist = b'k',
    Metadata = b'm',
    Hidden = b'h',
    Frontmatter = b'f',
    Instructions = b'i',
    /// The tools of a trusted skill that this one replaced.
    GuardedTools = b'r',
    /// Those of an untrusted skill's guardrails that it kept from a trusted skill that it replaced.
    KeptGuardrails = b'K',
    Untrusted = b'U',
    GrantedTools = b'T',
    Overrides = b'O',
    Source = b'S',
    Url = b'L',
    Commit = b'C',
}

/// A skill's text fields, unpacked.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Fields {
    /// `name`.
    pub name: String,
    /// `description`, trimmed.
    pub description: String,
    /// `when_to_use`.
    pub when_to_use: Option<String>,
    /// `license`.
    pub license: Option<String>,
    /// `compatibility`.
    pub compatibility: Option<String>,
    /// `version`, from the top or from `metadata`.
    pub version: Option<String>,
    /// `author`, from the top or from `metadata`.
    pub author: Option<String>,
    /// `tags`, from the top or from `metadata`.
    pub tags: Vec<String>,
    /// The entries of `allowed-tools`.
    pub allowed_tools: Vec<String>,
    /// The guardrails named in `governance`.
    pub guardrails: Vec<String>,
    /// The id and text of each `checklist` item.
    pub checklist: Vec<(String, String)>,
    /// The scalar entries of `metadata`.
    pub metadata: Vec<(String, String)>,
    /// `disable-model-invocation`.
    pub hidden: bool,
    /// The frontmatter as a JSON object, less a `name` and `description` that equal the fields above.
    pub frontmatter: Option<String>,
    /// The instructions, where they are not a slice of the source because that has CRLF line ends.
    pub instructions: Option<String>,
    /// Where the skill came from. Its text has no say in this.
    pub provenance: Provenance,
}

impl Fields {
    /// Packs the fields into a record, the name first because it is read most.
    pub fn pack(&self) -> String {
        fn both(pairs: &[(String, String)]) -> impl Iterator<Item = &String> {
            pairs.iter().flat_map(|(first, second)| [first, second])
        }

        let mut record = String::new();
        append(&mut record, Field::Name, [&self.name]);
        append(&mut record, Field::Description, [&self.description]);
        append(&mut record, Field::Hidden, self.hidden.then_some(""));
        append(&mut record, Field::WhenToUse, &self.when_to_use);
        append(&mut record, Field::License, &self.license);
        append(&mut record, Field::Compatibility, &self.compatibility);
        append(&mut record, Field::Version, &self.version);
        append(&mut record, Field::Author, &self.author);
        append(&mut record, Field::Tags, &self.tags);
        append(&mut record, Field::AllowedTools, &self.allowed_tools);
        append(&mut record, Field::Guardrails, &self.guardrails);
        append(&mut record, Field::Checklist, both(&self.checklist));
        append(&mut record, Field::Metadata, both(&self.metadata));
        append(&mut record, Field::Frontmatter, &self.frontmatter);
        append(&mut record, Field::Instructions, &self.instructions);
        self.provenance.append_to(&mut record);
        record
    }
}

/// Adds values of `field` to the end of a record.
pub fn append(record: &mut String, field: Field, values: impl IntoIterator<Item: AsRef<str>>) {
    for value in values {
        let value = value.as_ref();
        let _ = write!(record, "{}{}:{value}", char::from(field as u8), value.len());
    }
}

/// The values of `field` in a record, in order.
pub fn values(mut record: &str, field: Field) -> impl Iterator<Item = &str> + Clone {
    iter::from_fn(move || {
        loop {
            let (tag, value, rest) = first_entry(record)?;
            record = rest;
            if tag == field as u8 {
                return Some(value);
            }
        }
    })
}

/// The tag and text of a record's first entry, and the other entries.
///
/// Every accessor of a skill comes through here, and `split_once` and `parse` take several times as long.
fn first_entry(record: &str) -> Option<(u8, &str, &str)> {
    let mut bytes = record.bytes();
    let tag = bytes.next()?;
    let digits = bytes.by_ref().take_while(|&byte| byte != b':');
    let length = digits.fold(0, |length, digit| 10 * length + usize::from(digit - b'0'));
    let (value, rest) = record.get(record.len() - bytes.len()..)?.split_at_checked(length)?;
    Some((tag, value, rest))
}

/// The values of a field that holds pairs.
pub fn pairs(record: &str, field: Field) -> impl Iterator<Item = (&str, &str)> + Clone {
    let mut values = values(record, field);
    iter::from_fn(move || Some((values.next()?, values.next()?)))
}

/// A description with its `when_to_use`, as the catalogue shows them.
pub fn summary<'a>(description: &'a str, when_to_use: Option<&str>) -> Cow<'a, str> {
    when_to_use.map_or(description.into(), |more| format!("{description} {more}").into())
}

/// The tool that an entry of `allowed-tools` names: `Bash` for `Bash(git add:*)`.
pub fn tool_name(entry: &str) -> &str {
    entry.split_once('(').map_or(entry, |(name, _)| name).trim()
}
