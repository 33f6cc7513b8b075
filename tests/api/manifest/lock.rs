//! A copy must be what the lock says.

use std::fs;

use skills_runtime::{DirectorySource, Loader, Source};

use super::{edit, errors, load, sample};
use crate::load::fixture::{Folder, listed, rules};
use crate::session::fixture::assert_has;

const SCRIPT: &str = "vendor/skills/office/pdf/scripts/fill.sh";

#[test]
fn an_edited_added_or_missing_file_is_named_and_stops_only_its_skill() {
    let cases: [(fn(&Folder), _); 4] = [
        (|folder| edit(folder, SCRIPT, "filled", "fillet"), "`pdf/scripts/fill.sh` differs from the lock"),
        (|folder| edit(folder, SCRIPT, "\n", "\r\n"), "only in its line ends"),
        (|folder| _ = folder.write("vendor/skills/office/pdf/new.md", ""), "`pdf/new.md` is not in the lock"),
        (
            |folder| fs::remove_file(folder.join(SCRIPT)).unwrap(),
            "`pdf/scripts/fill.sh` is in the lock, but missing",
        ),
    ];
    for (change, message) in cases {
        let folder = sample();
        change(&folder);
        let (set, diagnostics) = Loader::new().allow("crlf-script").load_partial(folder.join("skills.toml"));
        assert_eq!(rules(&diagnostics), ["lock-mismatch"]);
        assert_has(diagnostics[0].message(), message);
        assert!(set.names().eq(["billing", "tides", "xlsx"]));

        edit(&folder, "skills.toml", "allow = [", "allow = [\"lock-mismatch@pdf\", ");
        assert_eq!(load(&folder).len(), 4);
    }
}

#[test]
fn a_skill_or_a_licence_that_comes_or_goes_is_a_mismatch_too() {
    let changes: [fn(&Folder); 5] = [
        |folder| _ = folder.skill("vendor/skills/tides/waves", ""),
        |folder| _ = folder.write("vendor/skills/office/LICENSE", "Another"),
        |folder| folder.remove("vendor/skills/office/xlsx"),
        |folder| folder.remove("vendor"),
        |folder| fs::remove_file(folder.join("skills.lock")).unwrap(),
    ];
    for change in changes {
        let folder = sample();
        change(&folder);
        assert!(rules(&errors(&folder)).contains(&"lock-mismatch"));
        assert!(Loader::new().load_partial(folder.join("skills.toml")).0.find("waves").is_none());
    }
}

#[test]
fn what_is_never_loaded_is_no_mismatch() {
    let folder = sample();
    folder
        .write("vendor/skills/office/pdf/scripts/__pycache__/a.pyc", "")
        .write("vendor/skills/office/.DS_Store", "");
    fs::remove_file(folder.join("vendor/skills/office/.gitattributes")).unwrap();
    assert_eq!(load(&folder).len(), 4);
}

#[cfg(unix)]
#[test]
fn the_disk_decides_neither_what_is_executable_nor_where_a_file_is() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = sample();
    edit(&folder, "skills.lock", "executable = true", "executable = false");
    fs::set_permissions(folder.join(SCRIPT), PermissionsExt::from_mode(0o755)).unwrap();
    assert!(!load(&folder).find("pdf").unwrap().resource("scripts/fill.sh").unwrap().is_executable());

    fs::rename(folder.join(SCRIPT), folder.join("fill.sh")).unwrap();
    symlink(folder.join("fill.sh"), folder.join(SCRIPT)).unwrap();
    assert!(rules(&errors(&folder)).contains(&"lock-mismatch"));
}

#[test]
fn a_manifest_that_asks_for_something_else_needs_an_update() {
    for (old, new, key) in [
        ("acme/office", "evil/office", "git"),
        ("\"main\"", "\"next\"", "branch"),
        ("\"xlsx\"]", "\"xlsx\", \"docx\"]", "skills"),
        ("\"**/*.psd\"", "", "exclude"),
    ] {
        let folder = sample();
        edit(&folder, "skills.toml", old, new);
        let (set, diagnostics) = Loader::new().load_partial(folder.join("skills.toml"));
        assert_has(&diagnostics[0].to_string(), &format!("locked with another `{key}`"));
        assert_has(diagnostics[0].help(), "cargo skills update office");
        assert!(set.names().eq(["billing", "tides"]));
    }
}

#[test]
fn a_damaged_or_later_lock_is_refused() {
    for (old, new, message) in [
        ("version = 1", "version = 3", "version is 3"),
        ("version = 1", "<<<<<<< HEAD", "not valid TOML"),
        ("\"pdf/SKILL.md\"", "\"../SKILL.md\"", "damaged"),
        ("commit = \"", "commit = \"--", "damaged"),
    ] {
        let folder = sample();
        edit(&folder, "skills.lock", old, new);
        let found = errors(&folder);
        assert_eq!(rules(&found), ["invalid-manifest"]);
        assert_has(found[0].message(), message);
    }
}

#[tokio::test]
async fn a_source_checks_each_skill_as_it_reads_it() {
    let folder = sample();
    let source = DirectorySource::new(folder.join("skills.toml"));
    assert_eq!(source.load_skill("pdf").await.ok().as_ref(), load(&folder).find("pdf"));
    edit(&folder, SCRIPT, "filled", "fillet");
    assert_eq!(listed(&source).await, ["billing", "pdf", "tides", "xlsx"]);
    assert_has(
        &source.load_resource("pdf", "scripts/fill.sh").await.unwrap_err().to_string(),
        "lock-mismatch",
    );
    assert_eq!(source.load_instructions("billing").await.unwrap(), "Own.");
    assert!(!source.load_skill("xlsx").await.unwrap().is_trusted());
}
