//! Finds the other skills that a skill reaches into, so that only those need be written out beside it.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use crate::lock::lock;
use crate::tool::callback::off_thread;
use crate::{Resource, Skill};

/// What programs write to get to the folder above, where they do not spell out a path.
const WAYS_UP: [&str; 3] = ["..", "parent", "dirname"];

/// What each skill mentions, by its name. Reading a large skill again for every call would be slow.
#[derive(Default)]
pub(crate) struct Siblings(Mutex<HashMap<String, (Skill, Names)>>);

type Names = Arc<BTreeSet<String>>;

impl Siblings {
    /// The words in the files of `skill` that may name a sibling's folder.
    pub(crate) async fn mentioned_by(&self, skill: &Skill) -> Names {
        if let Some((_, names)) = lock(&self.0).get(skill.name()).filter(|(scanned, _)| scanned == skill) {
            return Arc::clone(names);
        }
        let scanned = skill.clone();
        let names = Arc::new(off_thread(move || mentions(&scanned)).await);
        lock(&self.0).insert(skill.name().to_owned(), (skill.clone(), Arc::clone(&names)));
        names
    }
}

/// Each `other` in a `../other`.
pub(crate) fn above(text: &str) -> impl Iterator<Item = &str> {
    names_after(text, "../")
}

/// Finds `../other`, `skills/other`, and a quoted name on a line such as `Path(__file__).parents[2] / "other"`.
fn mentions(skill: &Skill) -> BTreeSet<String> {
    let texts = skill.resources().filter_map(Resource::text).chain([skill.source()]);
    let names = texts.flat_map(|text| {
        let climbing = text.lines().filter(|line| WAYS_UP.iter().any(|way| line.contains(way)));
        let quoted =
            climbing.flat_map(|line| ["\"", "'", ")/"].map(|mark| names_after(line, mark))).flatten();
        above(text).chain(names_after(text, "skills/")).chain(quoted)
    });
    names.collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect()
}

fn names_after<'a>(text: &'a str, mark: &'a str) -> impl Iterator<Item = &'a str> {
    let ends_name = |c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_');
    text.split(mark).skip(1).filter_map(move |rest| rest.split(ends_name).next())
}
