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
pub(super) struct Joined {
    pub(super) report: Report,
    /// By name or, for an enum, by variant.
    holders: HashMap<String, Holder>,
    /// The names of the trusted skills that have errors. An untrusted skill gets such a name only with `overrides`.
    reserved: HashSet<String>,
}

struct Holder {
    skill: CheckedSkill,
    source: String,
    is_untrusted: bool,
    overrides: bool,
}

impl Joined {
    /// Takes in the `report` on `source`, and gives a finding for each name that an earlier source has.
    pub(super) fn add(
        &mut self,
        report: Report,
        source: &InspectedSource,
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
            let mut kept = Holder {
                skill,
                source: source.name.clone(),
                is_untrusted: source.is_untrusted,
                overrides: source.overrides,
            };
            if let Some(mut earlier) = self.holders.remove(&key) {
                if source.overrides && name::normalized(&earlier.skill.fields.name) == name {
                    kept.skill.fields.inherit(&earlier.skill.fields);
                } else {
                    let pair = [&earlier, &kept].map(|holder| (holder.source.as_str(), &holder.skill));
                    clashes.extend(Fact::Rivals { skills: &pair, variant: &key }.check());
                    // For a caller that goes on despite errors, the trusted one stays, or else the earlier.
                    if kept.is_untrusted || !earlier.is_untrusted {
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
        let is_entitled = |holder: &Holder| {
            !holder.is_untrusted
                || holder.overrides
                || !self.reserved.contains(&*name::normalized(&holder.skill.fields.name))
        };
        self.report.skills =
            self.holders.into_values().filter(is_entitled).map(|holder| holder.skill).collect();
        self.report
    }
}
