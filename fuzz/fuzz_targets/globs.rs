//! `include` and `exclude`: the walk, which skips folders, keeps what matching every path would.

#![no_main]

use glob::{MatchOptions, Pattern};
use libfuzzer_sys::fuzz_target;
use skills_format::{MemoryTree, Options, Rule, check, path};

const FOLDERS: [&str; 6] = [".h/e", "a", "b/c", "b/x/d", "x/x/x/f", "é/g"];

fuzz_target!(|glob: &str| {
    let mut tree = MemoryTree::new("skills");
    for folder in FOLDERS {
        let source = format!("---\nname: {}\ndescription: b\n---\n", path::file_name(folder));
        tree.insert(&format!("{folder}/SKILL.md"), source.into_bytes(), false);
    }
    let included = check(&tree, &Options { include: vec![glob.to_owned()], ..Options::default() });
    let excluded = check(&tree, &Options { exclude: vec![glob.to_owned()], ..Options::default() });

    let Ok(pattern) = Pattern::new(glob.trim_start_matches("./").trim_matches('/')) else {
        assert_eq!(included.diagnostics[0].rule(), Rule::InvalidOption);
        return assert_eq!(included, excluded);
    };
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let matches = |path: &str| pattern.matches_with(path, options);
    for folder in FOLDERS {
        let file = format!("{folder}/SKILL.md");
        let is_left_out = matches(&file) || file.match_indices('/').any(|(end, _)| matches(&file[..end]));
        assert_eq!(included.skills.iter().any(|skill| skill.folder == folder), matches(folder), "{folder}");
        assert_eq!(excluded.skills.iter().any(|skill| skill.folder == folder), !is_left_out, "{folder}");
    }
    assert_eq!(included.has_errors(), included.skills.is_empty());
});
