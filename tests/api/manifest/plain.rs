//! A locked copy that is reached without its manifest.

use skills_runtime::{DirectorySource, Loader, Skill, Source};

use super::{edit, errors, load, sample};
use crate::load::fixture::{Folder, rules};

#[tokio::test]
async fn no_folder_at_above_or_in_a_copy_loads_its_skills() {
    let folder = sample();
    for path in [
        "",
        "vendor",
        "vendor/skills",
        "vendor/skills/office",
        "vendor/skills/office/pdf",
        "skills/../vendor",
    ] {
        let (set, diagnostics) = Loader::new().load_partial(folder.join(path));
        assert!(set.names().all(|name| name == "billing"), "{path}");
        assert_eq!(rules(&diagnostics)[0], "locked-copy", "{path}");
        assert!(diagnostics[0].help().contains("`skills.toml`"));
        assert!(DirectorySource::new(folder.join(path)).load_skill("pdf").await.is_err(), "{path}");
    }
    assert!(Skill::from_directory(folder.join("vendor/skills/office/pdf")).is_err());
    assert!(Loader::new().exclude("vendor").load(folder.root()).unwrap().0.names().eq(["billing"]));
    Loader::new().allow("locked-copy@tides").load(folder.join("vendor/skills/tides")).unwrap();
}

#[test]
fn a_path_source_does_not_lend_a_copy_its_trust() {
    let folder = sample();
    edit(
        &folder,
        "skills.toml",
        "[sources.tides]\narchive = \"tides.skill\"",
        "[sources.mine]\npath = \"vendor/skills/tides\"",
    );
    assert_eq!(rules(&errors(&folder)), ["locked-copy"]);

    let other = Folder::new();
    other.write(
        "skills.toml",
        format!("[sources.all]\npath = {:?}\nallow = [\"broken-link\"]\n", folder.root()),
    );
    assert_eq!(rules(&errors(&other)), ["locked-copy"; 3]);
}

#[test]
#[cfg(unix)]
fn neither_does_a_link() {
    let folder = sample();
    std::os::unix::fs::symlink("../vendor/skills/office/pdf", folder.join("skills/pdf")).unwrap();
    let (set, diagnostics) = Loader::new().follow_skill_links(true).load_partial(folder.join("skills"));
    assert!(set.names().eq(["billing"]));
    assert_eq!(rules(&diagnostics), ["locked-copy"]);
}

#[test]
fn a_folder_in_vendor_that_the_lock_does_not_have_is_the_users() {
    let folder = sample();
    folder.skill("vendor/skills/off/notes", "");
    edit(
        &folder,
        "skills.toml",
        "[sources.own]",
        "[sources.off]\npath = \"vendor/skills/off\"\n[sources.own]",
    );
    assert!(load(&folder).find("notes").unwrap().is_trusted());
}
