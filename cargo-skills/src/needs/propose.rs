//! Proposes what a skill's scripts use, and nothing declares or provides.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use skills_format::needs::python_package;
use skills_runtime::__private::Installed;
use skills_runtime::{Resource, Skill};

use super::{Import, Survey, names};

/// What comes before the names of packages in a skill's advice.
const INSTALL_COMMANDS: [&str; 4] = ["pip install ", "pip3 install ", "uv add ", "--with "];

/// An entry for a list in the skill's table.
pub(crate) struct Proposal {
    /// `python`, `npm` or `programs`.
    pub(crate) list: &'static str,
    pub(crate) entry: String,
    /// The module or program that it is for.
    pub(crate) used: String,
    /// Whether the package's name is no more than the module's, so that it may be a stranger's.
    pub(crate) is_guess: bool,
}

impl Proposal {
    /// How the lock remembers it.
    pub(crate) fn key(&self) -> String {
        format!("{}:{}", self.list, self.used)
    }
}

/// What `skill` still lacks once its declared packages are `installed`. Nothing whose key is in `proposed` comes again.
pub(crate) fn proposals(
    skill: &Skill,
    survey: &Survey,
    installed: &Installed,
    proposed: &[String],
) -> Vec<Proposal> {
    let plain =
        |list, name: &str| Proposal { list, entry: name.to_owned(), used: name.to_owned(), is_guess: false };
    let mut proposals = Vec::new();

    let (advised, site) = (advised(skill), installed.python.as_deref().and_then(site_packages));
    let name_of = |entry: &str| python_package(entry).map(names::normalized);
    for import in
        survey.python.iter().filter(|import| !site.as_ref().is_some_and(|site| provides(site, import)))
    {
        // One that is declared and not installed is for other systems.
        let is_new =
            |new: &Proposal| survey.declared.python.iter().all(|old| name_of(old) != name_of(&new.entry));
        proposals.extend(for_python(import, &advised).filter(is_new));
    }
    let npm = survey
        .npm
        .iter()
        .filter(|import| !import.is_optional && !survey.declared.npm.contains_key(&import.root));
    proposals.extend(npm.map(|import| plain("npm", &import.root)));
    let programs =
        survey.programs.iter().filter(|&&name| !skill.requires().programs.iter().any(|own| own == name));
    proposals.extend(programs.map(|name| plain("programs", name)));

    let mut seen: BTreeSet<String> = proposed.iter().cloned().collect();
    proposals.retain(|proposal| seen.insert(proposal.key()));
    proposals.sort_by_key(|proposal| (proposal.list, proposal.entry.clone()));
    proposals
}

/// The skill's own advice comes first, then a well-known name, and last the module's. An import that the script can
/// do without is met only on that advice.
fn for_python(import: &Import, advised: &BTreeSet<String>) -> Option<Proposal> {
    let (module, known) = (&import.root, names::well_known(&import.root));
    let is_known = |package: &&String| known.as_ref() == Some(*package);
    let advice =
        advised.iter().find(is_known).or_else(|| advised.iter().find(|it| names::is_named_after(it, module)));
    if import.is_optional && advice.is_none() {
        return None;
    }
    let named = advice.cloned().or(known);
    let (is_guess, entry) = (named.is_none(), named.unwrap_or_else(|| names::normalized(module)));
    python_package(&entry).is_some().then(|| Proposal {
        list: "python",
        entry,
        used: module.clone(),
        is_guess,
    })
}

/// The packages that the skill's text says to install.
fn advised(skill: &Skill) -> BTreeSet<String> {
    let mut packages = BTreeSet::new();
    for text in skill.resources().filter_map(Resource::text).chain([skill.source()]) {
        for (start, command) in INSTALL_COMMANDS.iter().flat_map(|command| text.match_indices(command)) {
            let line =
                text[start + command.len()..].split(['\n', '`', '#', '&', ';']).next().unwrap_or_default();
            let words = line.split_whitespace().map(|word| word.trim_matches(['"', '\'', ')', ',', '.']));
            packages.extend(words.filter_map(python_package).map(names::normalized));
        }
    }
    packages
}

fn site_packages(python: &Path) -> Option<PathBuf> {
    let environment = python.parent()?.parent()?;
    let versions = fs::read_dir(environment.join("lib")).into_iter().flatten().flatten();
    let libraries = versions.map(|version| version.path()).chain([environment.join("Lib")]);
    libraries.map(|library| library.join("site-packages")).find(|folder| folder.is_dir())
}

fn provides(site_packages: &Path, import: &Import) -> bool {
    let (parent, name) = import.root.rsplit_once('.').unwrap_or(("", &import.root));
    let mut entries =
        fs::read_dir(site_packages.join(parent.replace('.', "/"))).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().to_string_lossy().split('.').next() == Some(name))
}
