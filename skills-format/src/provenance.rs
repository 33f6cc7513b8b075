//! Where a skill came from, and what that lets it do. A manifest or the program says so, never the skill.

use std::collections::HashSet;

use crate::fields::{Fields, tool_name};
use crate::needs::Synced;
use crate::pack::stored_structs;

/// The default is a trusted skill that was not fetched.
#[derive(Debug, Clone, Default, Eq)]
pub struct Provenance {
    /// Whether the skill's text may affect only that skill.
    pub is_untrusted: bool,
    /// The program's tools that it may offer although it is untrusted.
    pub tools: Vec<String>,
    /// Whether it may replace a trusted skill although it is untrusted.
    pub overrides: bool,
    /// The name of its source in a manifest.
    pub source: Option<String>,
    /// If that source is fetched, its URL without credentials, or the path of its archive.
    pub url: Option<String>,
    /// That source's locked commit.
    pub commit: Option<String>,
    /// What its own table in that manifest lets its scripts reach.
    pub network: NetworkGrant,
    /// Its entry in that manifest's lock, if it has been synced.
    pub synced: Option<Synced>,
}

/// The `hosts` and `secrets` of a skill's table in a manifest.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct NetworkGrant {
    /// Each is a valid [`HostPattern`](crate::host::HostPattern), as it was written.
    pub hosts: Vec<String>,
    /// The name of each variable, and the host that gets its value. The value itself is never stored.
    pub secrets: Vec<(String, String)>,
}

impl PartialEq for Provenance {
    fn eq(&self, other: &Self) -> bool {
        // A trusted skill may offer any tool and replace any skill, so those grants make no difference to it.
        let has_same_grants =
            !self.is_untrusted || (&self.tools, self.overrides) == (&other.tools, other.overrides);
        self.is_untrusted == other.is_untrusted
            && has_same_grants
            && (&self.network, &self.synced) == (&other.network, &other.synced)
            && (&self.source, &self.url, &self.commit) == (&other.source, &other.url, &other.commit)
    }
}

/// What a skill takes over from the trusted skills that it replaces, so that no text can lift a guardrail.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Inherited {
    guardrails: Vec<String>,
    /// The tools that those guardrails stay on. Another skill may still offer one that the replacement drops.
    tools: Vec<String>,
}

stored_structs! {
    Provenance { is_untrusted, tools, overrides, source, url, commit, network, synced }
    NetworkGrant { hosts, secrets }
    Inherited { guardrails, tools }
}

impl Fields {
    /// Whether the skill's text may govern the program's tools.
    pub fn is_trusted(&self) -> bool {
        !self.provenance.is_untrusted
    }

    /// The entries of `allowed-tools` that count. An untrusted skill has only those for tools granted to it.
    pub fn tool_entries(&self) -> impl Iterator<Item = &str> {
        let is_granted = |entry: &&str| self.provenance.tools.iter().any(|own| own == tool_name(entry));
        self.allowed_tools
            .iter()
            .map(String::as_str)
            .filter(move |entry| self.is_trusted() || is_granted(entry))
    }

    /// The guardrails that the skill names, then those that it inherited.
    pub fn all_guardrails(&self) -> impl Iterator<Item = &str> + Clone {
        let inherited = self.inherited.guardrails.iter().filter(|name| !self.guardrails.contains(name));
        self.guardrails.iter().chain(inherited).map(String::as_str)
    }

    /// The guardrails on its [`guarded_tools`](Self::guarded_tools). An untrusted skill's own are not among them.
    pub fn tool_guardrails(&self) -> impl Iterator<Item = &str> {
        self.all_guardrails()
            .filter(|name| self.is_trusted() || self.inherited.guardrails.iter().any(|kept| kept == name))
    }

    /// The tools that it lists, if it is trusted, and those of any trusted skill that it replaced.
    pub fn guarded_tools(&self) -> impl Iterator<Item = &str> {
        let own = self.tool_entries().map(tool_name).filter(|_| self.is_trusted());
        own.chain(self.inherited.tools.iter().map(String::as_str))
    }

    /// Takes over the guardrails that `replaced` puts on the program's tools.
    pub fn inherit(&mut self, replaced: &Self) {
        add_missing(&mut self.inherited.guardrails, replaced.tool_guardrails());
        add_missing(&mut self.inherited.tools, replaced.guarded_tools());
    }
}

/// Appends each of `names` that `list` does not have yet.
pub(crate) fn add_missing(list: &mut Vec<String>, names: impl IntoIterator<Item: AsRef<str>>) {
    let mut known: HashSet<String> = list.iter().cloned().collect();
    let names = names.into_iter().map(|name| name.as_ref().to_owned());
    list.extend(names.filter(|name| known.insert(name.clone())));
}
