//! Where a skill came from, and how far its text reaches.

use skills_format::provenance::Provenance;

use crate::Skill;
use crate::model::bindings;

/// The source that a skill was fetched from, as `skills.lock` records it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Origin<'a> {
    name: &'a str,
    url: &'a str,
    commit: Option<&'a str>,
}

impl<'a> Origin<'a> {
    /// The source's name in the manifest.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// The repository's URL, without credentials, or the archive's path.
    pub fn url(&self) -> &'a str {
        self.url
    }

    /// The full id of the locked commit. An archive has none.
    pub fn commit(&self) -> Option<&'a str> {
        self.commit
    }
}

impl Skill {
    /// Whether the skill's text may govern the program's tools. That of an untrusted skill affects only itself.
    ///
    /// A skill is untrusted if it was fetched and its source does not say `trusted = true`, if its source says
    /// `trusted = false`, or if it was loaded under `Loader::trusted(false)`. It stays so if it is installed and loaded again.
    pub fn is_trusted(&self) -> bool {
        self.fields().is_trusted()
    }

    /// Where the skill was fetched from. `None` unless it came from a manifest's `git` or `archive` source.
    pub fn origin(&self) -> Option<Origin<'_>> {
        let Provenance { source, url, commit, .. } = &self.fields().provenance;
        Some(Origin { name: source.as_deref()?, url: url.as_deref()?, commit: commit.as_deref() })
    }

    /// The `hosts` of the skill's table in a manifest, which its scripts may reach.
    pub fn granted_hosts(&self) -> impl Iterator<Item = &str> {
        self.fields().provenance.network.hosts.iter().map(String::as_str)
    }

    /// The `secrets` of that table: the name of each variable, and the host that gets its value.
    pub fn granted_secrets(&self) -> impl Iterator<Item = (&str, &str)> {
        self.fields().provenance.network.secrets.iter().map(|(name, host)| (name.as_str(), host.as_str()))
    }

    /// Whether this skill may replace a trusted one of its name.
    pub(crate) fn may_replace_trusted(&self) -> bool {
        self.is_trusted() || self.fields().provenance.overrides
    }

    /// This skill in the place of `replaced`. Text cannot lift a guardrail, nor undo what code attached.
    pub(crate) fn replacing(&self, replaced: &Self) -> Self {
        let mut fields = self.fields().clone();
        fields.inherit(replaced.fields());
        let bindings = bindings::union([&self.bindings, &replaced.bindings]);
        Self { fields: fields.into(), bindings, ..self.clone() }
    }
}
