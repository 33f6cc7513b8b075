//! The folders of `skills-runtime` depend on each other in the order that `ARCHITECTURE.md` gives.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

const FOLDERS: [&str; 10] =
    ["model", "search", "discovery", "install", "load", "tool", "workspace", "runtime", "session", "builtin"];

/// The path and the code, less comments, of each file in a folder of the runtime.
fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    let mut paths = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../skills-runtime/src").join(folder)];
    let mut sources = Vec::new();
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            sources.push((path, code.collect::<Vec<_>>().join("\n")));
        }
    }
    sources
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// What `code` takes from the crate's root: a folder, or the public types in `crate::{..}`.
fn imports(code: &str) -> impl Iterator<Item = &str> {
    code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => words(group.split('}').next().unwrap()).collect(),
        None => words(rest).take(1).collect::<Vec<_>>(),
    })
}

#[test]
fn no_folder_imports_a_later_one() {
    let mut rank: HashMap<String, usize> = FOLDERS.map(String::from).into_iter().zip(0..).collect();
    for (position, folder) in FOLDERS.into_iter().enumerate() {
        for (_, code) in sources(folder) {
            let types = ["pub struct ", "pub enum ", "pub trait "].map(|keyword| code.split(keyword).skip(1));
            for name in types.into_iter().flatten().filter_map(|rest| words(rest).next()) {
                rank.entry(name.to_owned()).or_insert(position);
            }
        }
    }
    assert_eq!(FOLDERS[rank["Session"]], "session");
    for (position, folder) in FOLDERS.into_iter().enumerate() {
        for (path, code) in sources(folder) {
            let later = imports(&code).find(|&name| rank.get(name).is_some_and(|&rank| rank > position));
            assert_eq!(later, None, "in {}", path.display());
        }
    }
}

#[test]
fn the_session_names_no_built_in_tool() {
    let files = sources("builtin");
    let tools = files.iter().filter(|(_, code)| code.contains("impl BuiltinTool"));
    let names: Vec<&str> = tools.map(|(path, _)| path.file_stem().unwrap().to_str().unwrap()).collect();
    assert!(names.contains(&"load_skill"));
    for (path, code) in sources("session") {
        assert_eq!(words(&code).find(|word| names.contains(word)), None, "in {}", path.display());
    }
}
