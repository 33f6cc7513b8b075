//! Finds the user's own skills beside a manifest that none of its sources has.

use std::collections::HashSet;
use std::path::PathBuf;

use super::{Source, Subtree};
use crate::loader::options::{Filter, Options};
use crate::loader::scan::{self, SkillFolder, Walker};
use crate::loader::tree::Tree;
use crate::path::{self, OWN_FOLDER};

/// Skills that a manifest lacks.
#[derive(Debug)]
pub struct Unlisted {
    /// The source that would add them.
    pub source: Source,
    /// Their folders, from the manifest's.
    pub skills: Vec<String>,
}

/// The skills of `tree` that are in none of `sources`, and are in `skills` or directly at the top.
///
/// Hidden folders are other agents', and deeper ones are often fixtures, so neither is searched. Nor is what
/// `options` exclude.
pub fn unlisted(tree: &dyn Tree, sources: &[Source], options: &Options) -> Vec<Unlisted> {
    let places = Options {
        include: vec!["*".to_owned(), format!("{OWN_FOLDER}/**")],
        exclude: [&options.exclude[..], &[".*".to_owned()]].concat(),
        ..options.clone()
    };
    let real = |path: &str| tree.follow(path).map(|target| target.real).ok();
    // A source of the manifest's whole folder names its skills with `include`, so it has only those that it finds.
    let is_selection = |source: &Source| !source.include.is_empty() && real(&source.folder()) == real("");
    let whole = sources.iter().filter(|source| !is_selection(source));
    let listed: Vec<PathBuf> = whole.filter_map(|source| real(&source.folder())).collect();
    let is_listed =
        |path: &str| real(path).is_some_and(|path| listed.iter().any(|root| path.starts_with(root)));

    let mut skills = find(tree, &places);
    // A skill's folder may be a link to somewhere else, so the folder that holds it is asked about first.
    skills.retain(|SkillFolder { folder, .. }| {
        !folder.path.is_empty() && !is_listed(path::parent(&folder.path)) && !is_listed(&folder.path)
    });
    if !skills.is_empty() {
        // A source may still have one of these skills, through `include` or through a symbolic link.
        let in_source = |source: &Source| {
            let options = Options { include: source.include.clone(), ..options.clone() };
            find(&Subtree::new(tree, &source.folder()), &options)
        };
        let reached: HashSet<_> = sources.iter().flat_map(in_source).map(|skill| skill.folder.real).collect();
        skills.retain(|skill| !reached.contains(&skill.folder.real));
    }

    // To list all of `skills` would repeat a source that has a part of it.
    let is_split = real(OWN_FOLDER).is_some_and(|own| listed.iter().any(|root| root.starts_with(&own)));
    let (together, apart): (Vec<_>, Vec<_>) = skills
        .into_iter()
        .map(|skill| skill.folder.path)
        .partition(|skill| !is_split && path::below(OWN_FOLDER, skill).is_some());
    let together = (!together.is_empty()).then(|| (OWN_FOLDER.to_owned(), together));
    let groups = together.into_iter().chain(apart.into_iter().map(|skill| (skill.clone(), vec![skill])));
    groups.map(|(folder, skills)| Unlisted { source: Source::own(folder, sources), skills }).collect()
}

fn find(tree: &dyn Tree, options: &Options) -> Vec<SkillFolder> {
    let Ok(filter) = Filter::new(options) else { return Vec::new() };
    let Ok(Some(walker)) = Walker::new(tree, &filter, options) else { return Vec::new() };
    scan::discover(&walker, &|name| name == OWN_FOLDER && !options.provenance.is_untrusted).skills
}
