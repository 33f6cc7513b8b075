//! A `[skills.NAME]` table, in which the user says what one skill gets.

use std::ops::Range;

use toml::de::DeTable;

use super::reader::{Reader, names};
use crate::host::{HostPattern, is_secret_name};
use crate::loader::parse::Mention;
use crate::loader::rules::{InspectedFolder, InspectedSource, code};
use crate::needs::{Requires, npm_package, python_package};
use crate::provenance::{NetworkGrant, add_missing};
use crate::{name, path};

const KEYS: [&str; 6] = ["hosts", "secrets", "skills", "python", "npm", "programs"];

/// What a manifest says of one skill.
#[derive(Debug, Clone)]
pub struct SkillTable {
    /// Its key under `skills`.
    pub name: String,
    /// `hosts` and `secrets`.
    pub network: NetworkGrant,
    /// `skills`, `python`, `npm` and `programs`, which add to what the skill says.
    pub requires: Requires,
    /// Where its name is in the manifest.
    pub(super) span: Range<usize>,
}

impl SkillTable {
    pub(super) fn read(reader: &mut Reader<'_>, name: Mention, table: &DeTable<'_>) -> Self {
        reader.refuse_others(table, &KEYS);
        let (network, requires) = (network(reader, table), requires(reader, table));
        Self { name: name.name, network, requires, span: name.span }
    }

    /// Whether it grants anything, and does not only list needs.
    pub fn grants(&self) -> bool {
        self.network != NetworkGrant::default()
    }

    /// Whether it is the table of the skill called `skill`.
    pub fn is_for(&self, skill: &str) -> bool {
        name::normalized(&self.name) == name::normalized(skill)
    }

    /// Whether `source` has a skill of its name, be that read or only found.
    pub(super) fn is_in(&self, source: &InspectedSource) -> bool {
        let inspection = &source.inspection;
        let unread = inspection.skipped.iter().map(|folder| path::file_name(folder));
        inspection.folders.iter().map(InspectedFolder::skill_name).chain(unread).any(|name| self.is_for(name))
    }

    /// Gives what the table says to its skill in `source`.
    pub(super) fn apply(&self, source: &mut InspectedSource) {
        let skills = source.inspection.folders.iter_mut().filter_map(|folder| folder.skill.as_mut());
        for skill in skills.filter(|skill| self.is_for(&skill.fields.name)) {
            skill.fields.provenance.network.clone_from(&self.network);
            let Requires { skills, python, npm, programs, .. } = &mut skill.fields.requires;
            add_missing(skills, &self.requires.skills);
            add_missing(python, &self.requires.python);
            add_missing(npm, &self.requires.npm);
            add_missing(programs, &self.requires.programs);
        }
    }
}

fn requires(reader: &mut Reader<'_>, table: &DeTable<'_>) -> Requires {
    let [skills, python, npm, programs] =
        ["skills", "python", "npm", "programs"].map(|key| reader.strings(table, key));
    let bad_python = python.iter().filter(|entry| python_package(&entry.name).is_none());
    for entry in bad_python.chain(npm.iter().filter(|entry| npm_package(&entry.name).is_none())) {
        let help =
            "write a name and perhaps versions, as in `openpyxl>=3.1` or `sharp@^0.33`, and no path or URL";
        reader.report(entry.span.clone(), &format!("{} does not name a package", code(&entry.name)), help);
    }
    let [skills, python, npm, programs] = [skills, python, npm, programs].map(|list| names(&list));
    Requires { skills, python, npm, programs, ..Requires::default() }
}

fn network(reader: &mut Reader<'_>, table: &DeTable<'_>) -> NetworkGrant {
    let hosts = reader.strings(table, "hosts");
    let granted: Vec<_> = hosts.iter().filter_map(|host| pattern(reader, host)).collect();
    let mut secrets = Vec::new();
    for (variable, value) in reader.entries(table, "secrets") {
        if !is_secret_name(&variable.name) {
            let message = format!("{} cannot name a variable", code(&variable.name));
            reader.report(variable.span, &message, "use ASCII letters, digits and `_`, and no digit first");
        }
        let Some(host) = reader.text_of(&variable.name, value, "the host that gets it, as a string") else {
            continue;
        };
        // A host that is written wrongly may be the one that was meant.
        if let Some(wanted) = pattern(reader, &host)
            && granted.len() == hosts.len()
            && !granted.iter().any(|granted| granted.overlaps(&wanted))
        {
            let message = format!("the secret {} is for a host that is not granted", code(&variable.name));
            let help = "name one of the skill's `hosts`, with its port; the secret's value comes from the environment";
            reader.report(host.span, &message, help);
        }
        secrets.push((variable.name, host.name));
    }
    NetworkGrant { hosts: names(&hosts), secrets }
}

fn pattern(reader: &mut Reader<'_>, host: &Mention) -> Option<HostPattern> {
    host.name.parse().map_err(|help| reader.report(host.span.clone(), "this does not name a host", help)).ok()
}
