//! Writing skills out for other agents.

use std::error::Error;
use std::fs;
use std::io::{self, ErrorKind};
use std::time::Duration;

use skills_runtime::InstallOutcome::{self, Created, Kept, Overwritten, Unchanged, Updated};
use skills_runtime::{InstalledSkill, Loader, Resource, Skill, SkillGovernance, SkillSet};

use super::fixture::{Folder, assert_same, document, summary};
use crate::support::{LIBRARY, awkward_text, for_each_seed, set_of, skill};

/// The skill `a`, with one resource that is named after the version.
pub(super) fn version(name: &str) -> SkillSet {
    set_of([skill("a").instructions(name).resource(format!("{name}.md"), name)])
}

pub(super) fn install(skills: &SkillSet, folder: &Folder) -> Vec<InstallOutcome> {
    skills.install(folder.root()).unwrap().iter().map(InstalledSkill::outcome).collect()
}

pub(super) fn loaded(folder: &Folder) -> SkillSet {
    Loader::new().allow("hidden-text").load(folder.root()).unwrap().0
}

#[test]
fn embedded_skills_load_back_equal() {
    let root = Folder::new();
    let report = LIBRARY.install(root.join("made/on/demand")).unwrap();
    assert!(report.iter().map(InstalledSkill::name).eq(LIBRARY.names()));
    assert_eq!((report[1].path(), report[1].outcome()), (&*root.join("made/on/demand/billing"), Created));
    assert_same(&loaded(&root), &LIBRARY);
}

#[test]
fn any_skill_built_in_code_loads_back_equal() {
    for_each_seed(48, |rng| {
        let limits = SkillGovernance::new()
            .with_timeout(Duration::from_nanos(rng.u64(1..1 << 44)))
            .with_max_result_tokens(rng.u32(1..))
            .with_max_retries(rng.u32(..));
        let name = rng.choice(["a", "007", "null", "1e3", "日本", "café-2"]).unwrap();
        let (is_hidden, bytes) = (rng.bool(), rng.u128(..).to_le_bytes());
        let mut text = || awkward_text(rng);
        let (key, value) = (text(), text());
        let built = Skill::builder(name, text()).instructions(text()).hidden(is_hidden).governance(limits);
        let built = built.license(text()).compatibility(text()).version(text()).author(text());
        let built = built.tag(text()).tag(text()).allowed_tool(text()).checklist_item(text(), text());
        let built = built.metadata(&key, &value).resource("a b/é.bin", bytes).resource("empty", "");
        let (skills, folder) = (set_of([built.resource("run", format!("#!{}", text()))]), Folder::new());

        assert_eq!(install(&skills, &folder), [Created]);
        let loaded = loaded(&folder);
        assert_same(&loaded, &skills);
        assert_eq!(loaded.find(name).unwrap().metadata(&key), Some(value.trim()));
        assert_eq!(install(&loaded, &folder), [Unchanged]);
    });
}

#[cfg(unix)]
#[test]
fn the_mode_bit_is_written() {
    let files = [Resource::new("SKILL.md", document("a", "", "")), Resource::new("tool", "").executable()];
    let (skills, folder) = (Loader::new().load_files("a", &files).unwrap().0, Folder::new());
    install(&skills, &folder);
    assert_eq!(loaded(&folder), skills);
}

#[test]
fn an_update_replaces_the_whole_skill_and_no_other() {
    let folder = Folder::new();
    assert_eq!(install(&version("old"), folder.skill("mine", "")), [Created]);
    folder.write("a/__pycache__/run.pyc", "").write("a/.DS_Store", "");
    assert_eq!(install(&version("old"), &folder), [Unchanged]);
    assert_eq!(install(&version("new"), &folder), [Updated]);
    assert_eq!(loaded(&folder).find("a"), version("new").find("a"));
    assert_eq!(summary(&loaded(&folder)), "a=new mine=");
}

#[test]
fn a_by_product_in_the_skill_itself_is_no_change_by_the_user() {
    let (littered, folder) = (set_of([skill("a").resource("assets/.DS_Store", "")]), Folder::new());
    install(&littered, &folder);
    assert_eq!(install(&littered, &folder), [Unchanged]);
    assert_eq!(install(&version("new"), &folder), [Updated]);
}

#[test]
fn whatever_the_user_changed_is_kept_unless_forced() {
    let changes: [fn(&Folder); 6] = [
        |folder| _ = folder.skill("a", "mine"),
        |folder| _ = folder.write("a/old.md", "odd"),
        |folder| _ = folder.write("a/notes/mine.md", ""),
        |folder| _ = folder.write("a/.git/HEAD", ""),
        |folder| _ = folder.write("a/.skills-install", "{"),
        |folder| fs::remove_file(folder.join("a/old.md")).unwrap(),
    ];
    for change in changes {
        let folder = Folder::new();
        install(&version("old"), &folder);
        change(&folder);
        let users = loaded(&folder);
        assert_eq!(install(&version("new"), &folder), [Kept]);
        assert_eq!(loaded(&folder), users);
        assert_eq!(version("new").force_install(folder.root()).unwrap()[0].outcome(), Overwritten);
        assert_eq!(loaded(&folder), version("new"));
    }
}

#[cfg(unix)]
#[test]
fn a_link_in_the_way_is_the_users_and_is_never_written_through() {
    let (folder, elsewhere) = (Folder::new(), Folder::new());
    install(&version("old"), &elsewhere);
    std::os::unix::fs::symlink(elsewhere.join("a"), folder.join("a")).unwrap();
    assert_eq!(install(&version("new"), &folder), [Kept]);
    version("new").force_install(folder.root()).unwrap();
    assert_eq!((loaded(&folder), loaded(&elsewhere)), (version("new"), version("old")));
}

#[test]
fn a_name_never_leads_out_of_the_folder() {
    let (folder, files) = (Folder::new(), [Resource::new("SKILL.md", document("../out", "", ""))]);
    let (skills, _) = Loader::new().allow("name-format").load_files("", &files).unwrap();
    assert_eq!(skills.install(folder.join("in")).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert!(!folder.join("out").exists());
}

#[test]
fn a_failed_write_leaves_the_old_version() {
    let folder = Folder::new();
    install(&version("old"), &folder);
    let unwritable = set_of([skill("a").resource("fine", "").resource("x".repeat(300), "")]);
    assert_eq!(unwritable.install(folder.root()).unwrap_err().path(), folder.join("a"));
    assert_eq!(loaded(&folder), version("old"));
    assert!(!folder.join(".skills-install").exists());
}

#[test]
fn the_source_of_an_error_is_the_systems() {
    let folder = Folder::new();
    let error = version("new").install(folder.write("file", "").join("file")).unwrap_err();
    let source = error.source().unwrap().downcast_ref::<io::Error>().unwrap();
    assert_eq!((source.kind(), error.kind()), (ErrorKind::AlreadyExists, ErrorKind::AlreadyExists));
}

#[test]
fn what_a_crash_left_is_not_loaded_and_is_cleared() {
    let folder = Folder::new();
    folder.skill("mine", "").skill(".skills-install/old", "").write(".skills-install/new/new.md", "half");
    assert!(loaded(&folder).names().eq(["mine"]));
    assert_eq!(install(&version("new"), &folder), [Created]);
    assert_eq!(loaded(&folder).find("a"), version("new").find("a"));
    assert!(!folder.join(".skills-install").exists());
}

#[test]
fn an_old_copy_does_not_shadow_a_newer_built_in() {
    let (folder, loader) = (Folder::new(), Loader::new().skip_installed(true));
    install(&version("old"), &folder);
    assert_eq!(loader.load(folder.root()).unwrap(), (SkillSet::default(), Vec::new()));
    assert_eq!(summary(&loader.load(folder.skill("b", "mine").root()).unwrap().0), "b=mine");
    assert_eq!(summary(&loader.load(folder.skill("a", "mine").root()).unwrap().0), "a=mine b=mine");
}

#[test]
fn an_edited_copy_may_link_into_one_that_is_skipped() {
    let (source, folder) = (Folder::new(), Folder::new());
    install(&loaded(source.skill("a", "old").skill("b", "old").write("b/notes.md", "")), &folder);
    folder.skill("a", "[notes](../b/notes.md)");
    let (skills, warnings) = Loader::new().skip_installed(true).load(folder.root()).unwrap();
    assert!(skills.names().eq(["a"]));
    assert_eq!(super::fixture::rules(&warnings), ["link-outside-skill"]);
}
