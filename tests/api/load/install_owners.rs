//! Installs that record an owner.

use std::fs;

use skills_runtime::InstallOutcome::{self, Created, Kept, Overwritten, Removed, Unchanged, Updated};
use skills_runtime::InstallState::{self, Current, Foreign, Missing, Modified, Outdated};
use skills_runtime::{InstallError, InstalledSkill, Installer, SkillSet};

use super::fixture::{Folder, summary};
use super::install::{loaded, version};
use crate::support::{set_of, skill};

pub(super) fn mytool() -> Installer {
    Installer::new("mytool")
}

pub(super) fn results(
    report: Result<Vec<InstalledSkill>, InstallError>,
) -> Vec<(InstallState, InstallOutcome)> {
    report.unwrap().iter().map(|skill| (skill.state(), skill.outcome())).collect()
}

/// Each skill as `name=instructions`.
fn skills(text: &str) -> SkillSet {
    set_of(
        text.split(' ')
            .map(|pair| pair.split_once('=').unwrap())
            .map(|(name, text)| skill(name).instructions(text)),
    )
}

const SHIPPED: &str = "a=1 b=2 c=2 d=2 e=2 f=2";
const MIXED: &str = "a=1 b=1 c=mine e=2 f=mine g=1 h=mine i=mine j=1";

/// For `SHIPPED`, `a` to `f` are in each state in turn. `g` and `h` are retired, and `i` and `j` were never ours.
fn mixed() -> Folder {
    let folder = Folder::new();
    mytool().install(&skills("a=1 b=1 c=1 g=1 h=1"), folder.root()).unwrap();
    Installer::new("other").install(&skills("e=2 j=1"), folder.root()).unwrap();
    folder.skill("c", "mine").skill("f", "mine").skill("h", "mine").skill("i", "mine");
    assert_eq!(summary(&loaded(&folder)), MIXED);
    folder
}

/// Checks that a dry run changes nothing and predicts the real one, and gives the outcomes and what is left.
fn run_on_mixed(
    installer: &Installer,
    operation: impl Fn(&Installer, &Folder) -> Result<Vec<InstalledSkill>, InstallError>,
) -> (Vec<InstallOutcome>, String) {
    let folder = mixed();
    let predicted = results(operation(&installer.clone().dry_run(true), &folder));
    assert_eq!(summary(&loaded(&folder)), MIXED);
    assert_eq!(results(operation(installer, &folder)), predicted);
    assert!(!folder.join(".skills-install").exists());

    let (states, outcomes): (Vec<_>, _) = predicted.into_iter().unzip();
    assert_eq!(states, [Current, Outdated, Modified, Missing, Foreign, Foreign, Outdated, Modified]);
    (outcomes, summary(&loaded(&folder)))
}

#[test]
fn install_updates_and_retires_only_the_owners_unedited_skills_unless_forced() {
    let install = |installer: &Installer, folder: &Folder| installer.install(&skills(SHIPPED), folder.root());
    let (outcomes, left) = run_on_mixed(&mytool(), install);
    assert_eq!(outcomes, [Unchanged, Updated, Kept, Created, Kept, Kept, Removed, Kept]);
    assert_eq!(left, "a=1 b=2 c=mine d=2 e=2 f=mine h=mine i=mine j=1");

    let (outcomes, left) = run_on_mixed(&mytool().force(true), install);
    assert_eq!(
        outcomes,
        [Unchanged, Updated, Overwritten, Created, Overwritten, Overwritten, Removed, Removed]
    );
    assert_eq!(left, "a=1 b=2 c=2 d=2 e=2 f=2 i=mine j=1");
}

#[test]
fn uninstall_removes_edits_only_by_force_and_foreign_skills_never() {
    let uninstall =
        |installer: &Installer, folder: &Folder| installer.uninstall(&skills(SHIPPED), folder.root());
    let (outcomes, left) = run_on_mixed(&mytool(), uninstall);
    assert_eq!(outcomes, [Removed, Removed, Kept, Unchanged, Kept, Kept, Removed, Kept]);
    assert_eq!(left, "c=mine e=2 f=mine h=mine i=mine j=1");

    let (outcomes, left) = run_on_mixed(&mytool().force(true), uninstall);
    assert_eq!(outcomes, [Removed, Removed, Removed, Unchanged, Kept, Kept, Removed, Removed]);
    assert_eq!(left, "e=2 f=mine i=mine j=1");
}

#[test]
fn neither_a_dry_run_nor_an_uninstall_makes_the_folder() {
    let folder = Folder::new();
    let absent = folder.join("absent");
    assert_eq!(results(mytool().dry_run(true).install(&version("old"), &absent)), [(Missing, Created)]);
    assert_eq!(results(mytool().uninstall(&version("old"), &absent)), [(Missing, Unchanged)]);
    assert!(!absent.exists());
}

#[test]
fn the_users_own_copies_are_never_removed() {
    let folder = Folder::new();
    mytool().install(&version("old"), folder.root()).unwrap();
    fs::rename(folder.join("a"), folder.join("backup")).unwrap();
    mytool().install(&version("old"), folder.root()).unwrap();
    fs::remove_file(folder.join("a/.skills-install")).unwrap();

    assert_eq!(results(mytool().install(&version("old"), folder.root())), [(Current, Unchanged)]);
    assert_eq!(results(mytool().force(true).uninstall(&version("old"), folder.root())), [(Foreign, Kept)]);
    assert!(folder.join("a/old.md").exists() && folder.join("backup/old.md").exists());
}

#[cfg(unix)]
#[test]
fn a_link_to_the_owners_skill_is_not_retired_with_it() {
    let (folder, elsewhere) = (Folder::new(), Folder::new());
    mytool().install(&version("old"), elsewhere.root()).unwrap();
    std::os::unix::fs::symlink(elsewhere.join("a"), folder.join("a")).unwrap();
    assert_eq!(results(mytool().force(true).uninstall(&SkillSet::default(), folder.root())), []);
    assert_eq!(folder.read("a/old.md"), "old");
}

#[test]
fn only_an_unedited_copy_of_another_version_or_of_a_retired_skill_is_outdated() {
    let folder = mixed();
    let has_outdated = |shipped| mytool().has_outdated(&skills(shipped), folder.root());
    assert!(!has_outdated("a=1 b=1 c=2 d=2 e=3 f=2 g=1"));
    assert!(has_outdated("a=1 b=2 g=1"));
    assert!(has_outdated("a=1 b=1"));
    assert!(!mytool().has_outdated(&skills(SHIPPED), folder.join("absent")));
}
