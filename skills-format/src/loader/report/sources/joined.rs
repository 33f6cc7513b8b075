//! Decides which source's skill has each name.

use std::collections::{HashMap, HashSet};
use std::mem;

use crate::loader::options::Options;
use crate::loader::parse::CheckedSkill;
use crate::loader::report::Report;
use crate::loader::rules::{Fact, Finding, InspectedSource};
use crate::name;

/// The skills of the sources so far.
#[derive(Default)]
pub(super) struct Joined<'a> {
    pub(super) report: Report,
    /// By name or, for an enum, by variant.
    holders: HashMap<String, Holder<'a>>,
    /// The names of the trusted skills that have errors. An untrusted skill gets such a name only with `overrides`.
    reserved: HashSet<String>,
}

struct Holder<'a> {
    skill: CheckedSkill,
    source: &'a InspectedSource,
}

impl<'a> Joined<'a> {
    /// Takes in the `report` on `source`, and gives a finding for each name that an earlier source has.
    pub(super) fn add(
        &mut self,
        report: Report,
        source: &'a InspectedSource,
        options: &Options,
    ) -> Vec<Finding> {
        if !source.is_untrusted {
            self.reserved.extend(report.rejected.iter().map(|name| name::normalized(name).into_owned()));
        }
        self.report.rejected.extend(report.rejected);
        self.report.diagnostics.extend(report.diagnostics);
        let mut clashes = Vec::new();
        for skill in report.skills {
            let name = name::normalized(&skill.fields.name).into_owned();
            let key = options.variant.map_or_else(|| name.clone(), |variant| variant(&name));
            let mut kept = Holder { skill, source };
            if let Some(mut earlier) = self.holders.remove(&key) {
                if source.overrides && name::normalized(&earlier.skill.fields.name) == name {
                    kept.skill.fields.inherit(&earlier.skill.fields);
                } else {
                    let pair = [&earlier, &kept].map(|holder| (holder.source.name.as_str(), &holder.skill));
                    clashes.extend(Fact::Rivals { skills: &pair, variant: &key }.check());
                    // For a caller that goes on despite errors, the trusted one stays, or else the earlier.
                    if source.is_untrusted || !earlier.source.is_untrusted {
                        mem::swap(&mut kept, &mut earlier);
                    }
                    self.report.rejected.push(earlier.skill.fields.name);
                }
            }
            self.holders.insert(key, kept);
        }
        clashes
    }

    pub(super) fn finish(mut self) -> Report {
        for Holder { skill, source } in self.holders.into_values() {
            let is_reserved = self.reserved.contains(&*name::normalized(&skill.fields.name));
            if !source.is_untrusted || source.overrides || !is_reserved {
                self.report.skills.push(skill);
            }
        }
        self.report
    }
}
