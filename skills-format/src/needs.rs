//! What a skill needs, and the packages that were locked for it.

use crate::host::HostPattern;
use crate::pack::stored_structs;

/// What a skill needs: its `requires`, other kits' fields for the same, and what its table in a manifest adds.
///
/// Asking grants nothing. Only the user gives a skill a host or a variable.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Requires {
    /// Other skills, by name.
    pub skills: Vec<String>,
    /// Python packages, as in `openpyxl>=3.1`.
    pub python: Vec<String>,
    /// npm packages, as in `sharp` or `sharp@^0.33`.
    pub npm: Vec<String>,
    /// Programs, all of which must be installed.
    pub programs: Vec<String>,
    /// Programs of which one is enough.
    pub any_program: Vec<String>,
    /// The hosts that its scripts call.
    pub hosts: Vec<String>,
    /// The environment variables that its scripts read.
    pub env: Vec<String>,
}

impl Requires {
    /// Each list, under the name of its field.
    pub fn lists(&self) -> [(&'static str, &[String]); 7] {
        [
            ("skills", &self.skills),
            ("python", &self.python),
            ("npm", &self.npm),
            ("programs", &self.programs),
            ("any_program", &self.any_program),
            ("hosts", &self.hosts),
            ("env", &self.env),
        ]
    }
}

/// What `cargo skills sync` recorded for one skill.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Synced {
    /// Each place in which the skill declares packages, sorted, with the hash of what it said.
    pub declarations: Vec<(String, String)>,
    /// The imports and programs for which a proposal was made, as in `python:yaml`. None is proposed twice.
    pub proposed: Vec<String>,
    /// The versions of Python that `python` is for, as in `>=3.10`. `None` if the skill needs no environment for it.
    pub requires_python: Option<String>,
    /// For each Python package, a line of a requirements file with its version and hashes.
    pub python: Vec<String>,
    /// The `packages` of an npm lock: each one's folder, and its entry as JSON.
    pub npm: Vec<(String, String)>,
}

stored_structs! {
    Requires { skills, python, npm, programs, any_program, hosts, env }
    Synced { declarations, proposed, requires_python, python, npm }
}

/// Whether one of the `granted` patterns is for the `wanted` host.
pub fn is_host_granted(wanted: &str, granted: &[String]) -> bool {
    let parse = |host: &str| host.parse::<HostPattern>().ok();
    let overlaps = |wanted| granted.iter().filter_map(|host| parse(host)).any(|host| host.overlaps(&wanted));
    parse(wanted).is_some_and(overlaps)
}

/// The package that a Python `requirement` names, unless an installer could take it for an option, a path or a URL.
pub fn python_package(requirement: &str) -> Option<&str> {
    let rest = requirement.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "._-".contains(c));
    let is_plain = requirement.starts_with(|c: char| c.is_ascii_alphanumeric())
        && rest.trim_start().chars().next().is_none_or(|c| "[(<>=!~;".contains(c))
        && !rest.contains(|c: char| c.is_control() || "@/\\$#".contains(c))
        && !rest.contains(" -");
    is_plain.then(|| &requirement[..requirement.len() - rest.len()])
}

/// The name and the versions in an npm `requirement`, unless it asks for a path, a URL or a repository.
pub fn npm_package(requirement: &str) -> Option<(&str, &str)> {
    let sign = requirement.match_indices('@').map(|(at, _)| at).find(|&at| at > 0);
    let (name, versions) = sign.map_or((requirement, "*"), |at| (&requirement[..at], &requirement[at + 1..]));
    let is_word = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphanumeric())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    let is_name = match name.strip_prefix('@').and_then(|scoped| scoped.split_once('/')) {
        Some((scope, name)) => is_word(scope) && is_word(name),
        None => is_word(name),
    };
    let is_range = !versions.starts_with('.')
        && versions.chars().all(|c| c.is_ascii_alphanumeric() || " .*^~<>=|+-".contains(c));
    (is_name && is_range).then_some((name, versions))
}
