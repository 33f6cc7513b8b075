//! Paths and names: none leads out of its folder, and a list of files is refused or kept whole.

#![no_main]

use std::path::{Component, Path};

use libfuzzer_sys::fuzz_target;
use skills_format::{MemoryTree, Tree, name, path};

fuzz_target!(|text: &str| {
    for line in text.lines() {
        if let Some(resolved) = path::resolve("a/b", line) {
            assert!(stays_below(&resolved), "{resolved:?}");
            assert_eq!(path::resolve("", &format!("./{resolved}")), Some(resolved));
        }
        if path::is_plain(line) {
            assert!(stays_below(line));
            assert_eq!(path::below("a", &path::join("a", line)), Some(line));
            assert_eq!(path::join(path::parent(line), path::file_name(line)), line);
        }
        if name::flaw(line).is_none() {
            assert!(path::is_plain_name(line));
            assert_eq!(name::repaired(line).as_deref(), Some(line));
        }
    }
    if let Ok(tree) = MemoryTree::of("a", text.lines().map(|file| (file, file.as_bytes(), false))) {
        for file in text.lines() {
            assert!(stays_below(file) && tree.list(file).is_err(), "{file:?}");
            assert_eq!(tree.read(file, u64::MAX).unwrap().bytes, file.as_bytes());
        }
    }
});

fn stays_below(path: &str) -> bool {
    Path::new(path).components().all(|step| matches!(step, Component::Normal(_)))
}
