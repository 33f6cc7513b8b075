//! What Cargo and a watcher must watch for a manifest.

use super::{Source, lock_file, parse, read_text};
use crate::limits::MANIFEST_BYTES;
use crate::loader::tree::Tree;
use crate::path::OWN_FOLDER;

/// The lock and the folders that the loader reads for the manifest `file`.
pub(crate) fn inputs(tree: &dyn Tree, file: &str) -> Vec<String> {
    let text = read_text(tree, file, MANIFEST_BYTES).ok().flatten().unwrap_or_default();
    let sources = parse::manifest(file, &text).unwrap_or_default().sources;
    let has_fetched = sources.iter().any(|source| source.upstream().is_some());
    let lock = Some(lock_file(file)).filter(|lock| has_fetched || tree.follow(lock).is_ok());
    let mut inputs: Vec<String> =
        sources.iter().flat_map(|source| folders(tree, source)).chain(lock).collect();
    // A skill that appears here must be reported. Cargo would take a folder that is missing as always changed.
    if !inputs.iter().any(|input| input == OWN_FOLDER) && tree.follow(OWN_FOLDER).is_ok() {
        inputs.push(OWN_FOLDER.to_owned());
    }
    inputs
}

/// The source's folder. If that is the manifest's own, only the parts that `include` names, since Cargo's
/// `target` is there too and changes with every build.
fn folders(tree: &dyn Tree, source: &Source) -> Vec<String> {
    let named: Vec<String> =
        source.include.iter().map(|glob| glob.trim_end_matches("/**").to_owned()).collect();
    let is_narrow =
        source.folder() == "." && !named.is_empty() && named.iter().all(|path| tree.follow(path).is_ok());
    if is_narrow { named } else { vec![source.folder()] }
}
