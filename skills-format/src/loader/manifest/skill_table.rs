//! A `[skills.NAME]` table, in which the user says what one skill gets.

use std::ops::Range;

use toml::de::DeTable;

use super::reader::{Reader, names};
use crate::host::{HostPattern, is_secret_name};
use crate::loader::parse::Mention;
use crate::loader::rules::{InspectedFolder, InspectedSource, Mistake};
use crate::provenance::NetworkGrant;
use crate::{name, path};

const KEYS: [&str; 2] = ["hosts", "secrets"];

/// What a manifest says of one skill.
#[derive(Debug, Clone)]
pub struct SkillTable {
    /// Its key under `skills`.
    pub name: String,
    /// `hosts` and `secrets`.
    pub network: NetworkGrant,
    /// Where its name is in the manifest.
    pub(super) span: Range<usize>,
}

impl SkillTable {
    pub(super) fn read(reader: &mut Reader<'_>, name: Mention, table: &DeTable<'_>) -> Self {
        reader.refuse_others(table, &KEYS);
        Self { name: name.name, network: network(reader, table), span: name.span }
    }

    /// Whether it is the table of the skill called `skill`.
    pub fn is_for(&self, skill: &str) -> bool {
        name::normalized(&self.name) == name::normalized(skill)
    }

    /// Whether `source` has a skill of its name, be that read or only found.
    pub(super) fn is_in(&self, source: &InspectedSource) -> bool {
        let inspection = &source.inspection;
        let unread = inspection.skipped.iter().map(|folder| path::file_name(folder));
        inspection.folders.iter().map(skill_name).chain(unread).any(|name| self.is_for(name))
    }

    /// Gives what the table says to its skill in `source`.
    pub(super) fn apply(&self, source: &mut InspectedSource) {
        let skills = source.inspection.folders.iter_mut().filter_map(|folder| folder.skill.as_mut());
        for skill in skills.filter(|skill| self.is_for(&skill.fields.name)) {
            skill.fields.provenance.network.clone_from(&self.network);
        }
    }
}

/// The name of the skill in `folder`, or the folder's if the skill cannot be read.
pub(super) fn skill_name(folder: &InspectedFolder) -> &str {
    folder.skill.as_ref().map_or(&folder.name, |skill| &skill.fields.name)
}

fn network(reader: &mut Reader<'_>, table: &DeTable<'_>) -> NetworkGrant {
    let hosts = reader.strings(table, "hosts");
    let granted: Vec<_> = hosts.iter().filter_map(|host| pattern(reader, host)).collect();
    let mut secrets = Vec::new();
    for (variable, value) in reader.entries(table, "secrets") {
        if !is_secret_name(&variable.name) {
            reader.report(variable.span, Mistake::BadSecretName(&variable.name));
        }
        let Some(host) = reader.text_of(&variable.name, value, "the host that gets it, as a string") else {
            continue;
        };
        // A host that is written wrongly may be the one that was meant.
        if let Some(wanted) = pattern(reader, &host)
            && granted.len() == hosts.len()
            && !granted.iter().any(|granted| granted.overlaps(&wanted))
        {
            reader.report(host.span, Mistake::SecretWithoutHost(&variable.name));
        }
        secrets.push((variable.name, host.name));
    }
    NetworkGrant { hosts: names(&hosts), secrets }
}

fn pattern(reader: &mut Reader<'_>, host: &Mention) -> Option<HostPattern> {
    host.name.parse().map_err(|help| reader.report(host.span.clone(), Mistake::BadHost { help })).ok()
}
