//! The Landlock rules.

use std::fs;
use std::path::PathBuf;

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    RulesetError, Scope, path_beneath_rules,
};

use crate::workspace::options::Grants;

/// Linux 6.2, the first to guard truncation.
const REQUIRED: ABI = ABI::V3;

/// What programs need to start. Not `/proc`, which shows other processes. Those that a system lacks are skipped.
const SYSTEM: &[&str] = &[
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr",
    "/nix/store",
    "/etc",
    // Often a link into `/run`.
    "/etc/resolv.conf",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
];

pub(super) fn ruleset(grants: &Grants, workspace: Option<&str>) -> Result<RulesetCreated, RulesetError> {
    let read = AccessFs::from_read(REQUIRED);
    // A device file in the workspace would be a way to the whole disk.
    let write = AccessFs::from_all(REQUIRED) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(REQUIRED))?
        // From Linux 6.10 and 6.12.
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::IoctlDev)?
        .scope(Scope::Signal | Scope::AbstractUnixSocket)?
        .set_compatibility(CompatLevel::HardRequirement)
        .create()?
        .add_rules(path_beneath_rules(SYSTEM, read))?
        .add_rules(path_beneath_rules(&grants.read, read))?
        .add_rules(path_beneath_rules(&grants.write, write))?
        .add_rules(path_beneath_rules(workspace.into_iter().chain(["/dev/null"]), write))
}

pub(super) fn readable(grants: &Grants) -> Vec<PathBuf> {
    let system = SYSTEM.iter().filter_map(|path| fs::canonicalize(path).ok());
    system.chain(grants.read.iter().chain(&grants.write).cloned()).collect()
}
