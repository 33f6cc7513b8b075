//! The stored samples of each version of the install record.

use serde_json::Value;
use skills_runtime::InstallOutcome::{Kept, Removed, Unchanged, Updated};
use skills_runtime::InstallState::{Current, Foreign, Modified, Outdated};
use skills_runtime::{Installer, Loader, SkillSet};

use super::fixture::Folder;
use super::install::{install, loaded, version};
use super::install_owners::{mytool, results};

const VERSION_1: &str = include_str!("install-v1.json");
const VERSION_2: &str = include_str!("install-v2.json");
const VERSION_3: &str = include_str!("install-v3.json");

/// The skill that the samples describe, with `record` in its folder.
fn sample(record: &str) -> Folder {
    let folder = Folder::new();
    folder.skill("a", "old").write("a/scripts/run.sh", "#!/bin/sh\n").write("a/.skills-install", record);
    folder
}

#[track_caller]
fn assert_record(folder: &Folder, expected: &str) {
    let json = |text: &str| text.parse::<Value>().unwrap();
    assert_eq!(json(&folder.read("a/.skills-install")), json(expected));
}

#[test]
fn version_3_is_written_with_or_without_an_owner() {
    let (skills, plain, owned) = (loaded(&sample("")), Folder::new(), Folder::new());
    install(&skills, &plain);
    mytool().install(&skills, owned.root()).unwrap();
    assert_record(&plain, &VERSION_1.replace("\"version\": 1", "\"version\": 3"));
    assert_record(&owned, &VERSION_2.replace("\"version\": 2", "\"version\": 3"));
}

#[test]
fn an_untrusted_skill_stays_so_once_it_is_installed() {
    let (strangers, _) = Loader::new().trusted(false).load(sample("").root()).unwrap();
    for folder in [Folder::new(), sample(VERSION_2)] {
        mytool().install(&strangers, folder.root()).unwrap();
        assert_record(&folder, VERSION_3);
        assert!(!loaded(&folder).find("a").unwrap().is_trusted());
        assert!(!Loader::new().list(folder.root()).unwrap()[0].is_trusted());
    }
    assert!(loaded(&sample(VERSION_2)).find("a").unwrap().is_trusted());
}

#[test]
fn a_version_1_copy_is_updated_with_or_without_an_owner() {
    assert_eq!(install(&version("new"), &sample(VERSION_1)), [Updated]);
    let folder = sample(VERSION_1);
    assert_eq!(results(mytool().install(&version("new"), folder.root())), [(Outdated, Updated)]);
    assert_eq!(loaded(&folder), version("new"));

    let edited = sample(VERSION_1);
    edited.skill("a", "mine");
    assert_eq!(results(mytool().install(&version("new"), edited.root())), [(Modified, Kept)]);
}

#[test]
fn an_owner_migrates_the_version_1_record_of_a_skill_that_it_ships() {
    let folder = sample(VERSION_1);
    let skills = loaded(&folder);
    assert_eq!(results(mytool().install(&SkillSet::default(), folder.root())), []);
    mytool().dry_run(true).install(&skills, folder.root()).unwrap();
    assert_record(&folder, VERSION_1);

    assert_eq!(results(mytool().install(&skills, folder.root())), [(Current, Unchanged)]);
    assert_record(&folder, &VERSION_2.replace("\"version\": 2", "\"version\": 3"));
    assert_eq!(results(mytool().install(&SkillSet::default(), folder.root())), [(Outdated, Removed)]);
}

#[test]
fn a_version_2_copy_is_updated_by_its_owner_alone() {
    let folder = sample(VERSION_2);
    assert!(Loader::new().skip_installed(true).load(folder.root()).unwrap().0.is_empty());
    assert_eq!(install(&loaded(&folder), &folder), [Unchanged]);
    assert_eq!(install(&version("new"), &folder), [Kept]);
    assert_eq!(results(Installer::new("other").install(&version("new"), folder.root())), [(Foreign, Kept)]);
    assert_eq!(results(mytool().install(&version("new"), folder.root())), [(Outdated, Updated)]);
}

#[test]
fn a_record_that_is_damaged_or_of_a_later_version_leaves_its_folder_to_the_user() {
    let later = VERSION_3.replace("\"version\": 3", "\"version\": 4");
    let without_owner = VERSION_1.replace("\"version\": 1", "\"version\": 2");
    for record in [later.as_str(), &without_owner, &VERSION_2[..40]] {
        let folder = sample(record);
        assert_eq!(install(&version("new"), &folder), [Kept]);
        assert_eq!(results(mytool().install(&version("new"), folder.root())), [(Foreign, Kept)]);
        assert_eq!(results(mytool().force(true).install(&SkillSet::default(), folder.root())), []);
    }
}
