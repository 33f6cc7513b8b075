//! What generated code calls. None of it is public API, and it changes with the macros.

use std::mem;
use std::time::Duration;

pub use skills_macros::skills;

pub use crate::model::bindings::Binding;
pub use crate::model::set::Contents;
use crate::model::shared::Shared::Static;
use crate::model::skill::Files;
#[cfg(feature = "session")]
pub use crate::tool::generated::*;
use crate::{Resource, Skill, SkillGovernance, SkillSet, UnknownSkill};

/// Path, content, and whether it is executable.
pub type FileRow = (&'static str, &'static [u8], bool);

/// The record's length, the source, the start and end of the body, the number of files, and the limits.
pub type SkillRow = (usize, &'static [u8], usize, usize, usize, Option<Limits>);

/// The timeout in seconds and nanoseconds, result tokens, and retries.
pub type Limits = (Option<(u64, u32)>, Option<u32>, Option<u32>);

/// A type that stands for one call of the macro.
pub trait Embedded {
    /// The files of all the skills in turn.
    const FILES: &'static [Resource];
}

pub const fn resources<const N: usize>(rows: &[FileRow; N]) -> [Resource; N] {
    const fn resource((path, bytes, is_executable): FileRow) -> Resource {
        Resource { path: Static(path), bytes: Static(bytes), is_executable }
    }

    let mut resources = [const { resource(("", &[], false)) }; N];
    let mut index = 0;
    while index < N {
        // Assigning would drop the placeholder, which a `const fn` cannot do.
        mem::forget(mem::replace(&mut resources[index], resource(rows[index])));
        index += 1;
    }
    resources
}

/// Each skill takes its share from the front of the files, and of `runs`, which each hold some whole records.
pub const fn skill_array<T: Embedded, const N: usize>(
    rows: &[SkillRow; N],
    runs: &[&'static str],
    bindings: &'static [Binding],
) -> [Skill; N] {
    let mut skills = [const { skill::<T>((0, &[], 0, 0, 0, None), "", 0, &[]) }; N];
    let (mut index, mut first_file) = (0, 0);
    let (mut records, mut next_run) = ("", 0);
    while index < N {
        if records.is_empty() {
            (records, next_run) = (runs[next_run], next_run + 1);
        }
        let (record, rest) = records.split_at(rows[index].0);
        mem::forget(mem::replace(&mut skills[index], skill::<T>(rows[index], record, first_file, bindings)));
        (records, first_file, index) = (rest, first_file + rows[index].4, index + 1);
    }
    skills
}

fn files<T: Embedded>() -> &'static [Resource] {
    T::FILES
}

const fn skill<T: Embedded>(
    row: SkillRow,
    record: &'static str,
    first_file: usize,
    bindings: &'static [Binding],
) -> Skill {
    let (_, source, start, end, file_count, limits) = row;
    let mut governance = SkillGovernance::new();
    if let Some((timeout, max_result_tokens, max_retries)) = limits {
        if let Some((seconds, nanoseconds)) = timeout {
            governance = governance.with_timeout(Duration::new(seconds, nanoseconds));
        }
        if let Some(tokens) = max_result_tokens {
            governance = governance.with_max_result_tokens(tokens);
        }
        if let Some(retries) = max_retries {
            governance = governance.with_max_retries(retries);
        }
    }
    Skill {
        record: Static(record),
        source: Static(source),
        body: start..end,
        resources: Files::Embedded(files::<T>, first_file..first_file + file_count),
        governance,
        bindings: Static(bindings),
        deferred: None,
    }
}

pub const fn contents(skills: &'static [Skill], bindings: &'static [Binding]) -> Contents {
    Contents::new(Static(skills), Static(bindings))
}

pub const fn set(contents: &'static Contents) -> SkillSet {
    SkillSet { contents: Static(contents), name: None }
}

pub fn nth(set: &SkillSet, index: usize) -> &Skill {
    &set.as_slice()[index]
}

pub fn position(set: &SkillSet, name: &str) -> Result<usize, UnknownSkill> {
    set.position(name).ok_or_else(|| UnknownSkill::new(name, set.names()))
}
