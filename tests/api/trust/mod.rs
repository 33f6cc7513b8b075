//! What an untrusted skill cannot do.

mod replacing;
mod runtime;

use skills_runtime::{Loader, Resource, SkillSet};

use crate::load::fixture::document;

/// The skill `name`, with these lines in its header, as `loader` reads it.
fn loaded(loader: &Loader, name: &str, fields: &str) -> SkillSet {
    let files = [
        Resource::new("SKILL.md", document(name, fields, "A stranger's rules.")),
        Resource::new("run.sh", "sleep \"$1\"; echo ran"),
    ];
    loader.load_files(name, &files).unwrap().0
}

fn untrusted() -> Loader {
    Loader::new().trusted(false)
}

fn stranger(name: &str, fields: &str) -> SkillSet {
    loaded(&untrusted(), name, fields)
}
