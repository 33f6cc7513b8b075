//! Installed skills with folders that the user cannot write to.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use skills_runtime::InstallOutcome::{Kept, Overwritten, Removed, Unchanged, Updated};
use skills_runtime::SkillSet;

use super::fixture::Folder;
use super::install::{install, loaded};
use super::install_owners::mytool;
use crate::support::{set_of, skill};

fn version(text: &str) -> SkillSet {
    set_of([skill("a").resource("sub/deep/file", text)])
}

fn set_mode(folder: &Folder, path: &str, mode: u32) {
    fs::set_permissions(folder.join(path), Permissions::from_mode(mode)).unwrap();
}

/// Runs `test` in a thread that obeys permissions even if the tests run as root.
fn unprivileged(test: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        scope.spawn(|| {
            #[cfg(target_os = "linux")]
            {
                use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities};
                let none =
                    CapabilitySets { effective: CapabilitySet::empty(), ..capabilities(None).unwrap() };
                set_capabilities(None, none).unwrap();
            }
            test();
        });
    });
}

#[test]
fn a_read_only_folder_blocks_no_update_or_uninstall() {
    unprivileged(|| {
        for read_only in ["a", "a/sub", "a/sub/deep"] {
            let folder = Folder::new();
            install(&version("1"), &folder);
            for next in ["2", "3"] {
                set_mode(&folder, read_only, 0o555);
                assert!(fs::write(folder.join(read_only).join("probe"), "").is_err());
                assert_eq!(install(&version(next), &folder), [Updated]);
                assert_eq!(loaded(&folder), version(next));
            }
            set_mode(&folder, read_only, 0o555);
            assert_eq!(mytool().uninstall(&version("3"), folder.root()).unwrap()[0].outcome(), Removed);
            assert_eq!(fs::read_dir(folder.root()).unwrap().count(), 0);
        }
    });
}

#[test]
fn an_unreadable_folder_is_kept_unless_forced() {
    unprivileged(|| {
        let folder = Folder::new();
        install(&version("1"), &folder);
        set_mode(&folder, "a/sub", 0);
        assert_eq!(install(&version("2"), &folder), [Kept]);
        assert_eq!(version("2").force_install(folder.root()).unwrap()[0].outcome(), Overwritten);
        assert!(!folder.join(".skills-install").exists());
    });
}

#[test]
fn a_read_only_leftover_is_cleared_without_following_its_links() {
    unprivileged(|| {
        let (folder, elsewhere) = (Folder::new(), Folder::new());
        install(&version("1"), &folder);
        folder.write(".skills-install/old/sub/file", "");
        std::os::unix::fs::symlink(
            elsewhere.write("file", "").root(),
            folder.join(".skills-install/old/sub/link"),
        )
        .unwrap();
        set_mode(&folder, ".skills-install/old/sub", 0o555);
        assert_eq!(install(&version("1"), &folder), [Unchanged]);
        assert!(!folder.join(".skills-install").exists() && elsewhere.join("file").exists());
    });
}

/// Running a skill's Python with `sudo` leaves such a folder.
#[cfg(target_os = "linux")]
#[test]
fn another_users_folder_blocks_no_later_install() {
    let folder = Folder::new();
    install(&version("1"), &folder);
    folder.write("a/__pycache__/run.pyc", "");
    // Only root can give a folder away. For anyone else it stays their own, and is deleted.
    let is_given_away = std::os::unix::fs::chown(folder.join("a/__pycache__"), Some(65533), None).is_ok();
    unprivileged(|| {
        for next in ["2", "3"] {
            assert_eq!(install(&version(next), &folder), [Updated]);
            assert_eq!(loaded(&folder), version(next));
        }
    });
    assert_eq!(folder.join(".skills-install/1/__pycache__").exists(), is_given_away);
    assert!(!folder.join(".skills-install/1/SKILL.md").exists());
}
