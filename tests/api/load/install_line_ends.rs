//! Copies whose line ends were converted, as git and editors do.

use skills_runtime::InstallOutcome::{Kept, Unchanged, Updated};
use skills_runtime::{Loader, SkillSet};

use super::fixture::Folder;
use super::install::{install, version};
use crate::support::{set_of, skill};

fn with_notes(notes: &str) -> SkillSet {
    set_of([skill("a").resource("notes", notes)])
}

#[test]
fn converted_line_ends_are_no_edit() {
    for notes in ["1\n2\n", "1\r\n2\r\n", "1\r\n2\n3", "\n", ""] {
        for line_end in ["\n", "\r\n"] {
            let folder = Folder::new();
            install(&with_notes(notes), &folder);
            for file in ["a/SKILL.md", "a/notes", "a/.skills-install"] {
                folder.write(file, folder.read(file).replace("\r\n", "\n").replace('\n', line_end));
            }
            assert_eq!(install(&with_notes(notes), &folder), [Unchanged], "{notes:?} to {line_end:?}");
            assert!(Loader::new().skip_installed(true).load(folder.root()).unwrap().0.is_empty());
            assert_eq!(install(&version("new"), &folder), [Updated], "{notes:?} to {line_end:?}");
        }
    }
}

#[test]
fn an_added_or_removed_line_end_is_an_edit_and_so_is_any_change_to_a_binary_file() {
    for (notes, edited) in [("1\n2", "1\r\n2\r\n"), ("1\n2\n", "1\n2"), ("1\n", "1\r"), ("\0\n", "\0\r\n")] {
        let folder = Folder::new();
        install(&with_notes(notes), &folder);
        assert_eq!(install(&version("new"), folder.write("a/notes", edited)), [Kept], "{edited:?}");
    }
}

#[test]
fn a_release_that_only_corrects_line_ends_is_installed() {
    let folder = Folder::new();
    install(&with_notes("#!/bin/sh\r\n"), &folder);
    assert_eq!(install(&with_notes("#!/bin/sh\n"), &folder), [Updated]);
    assert_eq!(folder.read("a/notes"), "#!/bin/sh\n");
}
