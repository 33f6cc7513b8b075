//! The hosts and secrets of a grant, be it made in code or in a manifest.

use std::collections::BTreeMap;
use std::env;
use std::sync::Arc;

use skills_format::host::{HostPattern, is_secret_name};

use crate::wording::quoted;
use crate::{BuildError, Context, Grant, Scripts, Skill, SkillSet};

#[derive(Clone, Default)]
pub(in crate::workspace) struct Reach {
    /// As they were written. [`check`] finds each to be a [`HostPattern`].
    pub(in crate::workspace) hosts: Vec<String>,
    /// By the name of the script's variable.
    pub(in crate::workspace) secrets: BTreeMap<String, SecretSource>,
}

type Lookup = dyn Fn(&Context) -> Option<String> + Send + Sync;

/// Which host gets a secret, and where its value comes from.
#[derive(Clone)]
pub(in crate::workspace) struct SecretSource {
    pub(in crate::workspace) host: String,
    #[cfg_attr(not(all(feature = "network", target_os = "linux")), expect(dead_code))]
    pub(in crate::workspace) value: Arc<Lookup>,
}

impl Reach {
    /// What a manifest grants `skill`, and then `self`, whose secrets win.
    fn with_manifest(&self, skill: &Skill) -> Self {
        let secrets = skill.granted_secrets().map(|(name, host)| {
            let variable = name.to_owned();
            let value = Arc::new(move |_: &Context| env::var(&variable).ok());
            (name.to_owned(), SecretSource { host: host.to_owned(), value })
        });
        let mut reach =
            Self { hosts: skill.granted_hosts().map(str::to_owned).collect(), secrets: secrets.collect() };
        reach.merge(self.clone());
        reach
    }

    /// Adds `other`, whose secrets win.
    pub(in crate::workspace) fn merge(&mut self, other: Self) {
        self.hosts.extend(other.hosts);
        self.secrets.extend(other.secrets);
    }
}

/// `scripts`, with a grant for each skill that has hosts from a manifest, so that it too is kept from other scripts.
pub(in crate::workspace) fn with_manifest_holders(scripts: &Scripts, skills: &SkillSet) -> Scripts {
    let holders = skills.iter().filter(|skill| has_hosts(skill));
    holders.fold(scripts.clone(), |scripts, skill| scripts.for_skill(skill.name(), Grant::new()))
}

/// What a script of `skill` may reach under `grant`. `holder` is the skill as the runtime was built with it, if it
/// holds that grant.
pub(in crate::workspace) fn reach_of(
    skill: Option<&Skill>,
    holder: Option<&Skill>,
    grant: &Grant,
) -> Result<Reach, String> {
    let Some(skill) = skill.filter(|skill| has_hosts(skill)) else { return Ok(grant.reach.clone()) };
    // A reload may take a table away. But only the tables of the start have been checked, and shown to the operator.
    if holder.is_some_and(|holder| holder.fields().provenance.network == skill.fields().provenance.network) {
        return Ok(grant.reach.with_manifest(skill));
    }
    Err(format!(
        "the hosts and secrets of {} are not those that the server started with, so its scripts cannot run until \
         the user restarts it",
        quoted(skill.name())
    ))
}

fn has_hosts(skill: &Skill) -> bool {
    skill.granted_hosts().next().is_some()
}

/// Fails unless the hosts and secrets that `grant` and a manifest give `skill` can work as they are written.
pub(in crate::workspace) fn check(grant: &Grant, skill: &Skill) -> Result<(), BuildError> {
    check_reach(&grant.reach.with_manifest(skill), grant.access.network).map_err(|reason| {
        BuildError::InvalidScripts(format!("in the grant for `{}`, {reason}", skill.name()))
    })
}

fn check_reach(Reach { hosts, secrets }: &Reach, has_whole_network: bool) -> Result<(), String> {
    let parse = |host: &String| {
        host.parse::<HostPattern>().map_err(|help| format!("{} does not name a host; {help}", quoted(host)))
    };
    let hosts = hosts.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
    if !hosts.is_empty() && !cfg!(feature = "network") {
        return Err("a host takes the feature `network` of `skills-runtime`".to_owned());
    }
    for (name, secret) in secrets {
        // Neither is shown if it is not valid, since arguments in the wrong order would put the key there.
        if !is_secret_name(name) {
            return Err(
                "a secret's name may have only ASCII letters, digits and `_`, and no digit first".to_owned()
            );
        }
        if !parse(&secret.host).is_ok_and(|wanted| hosts.iter().any(|host| host.overlaps(&wanted))) {
            return Err(format!("the secret `{name}` is for a host that is not granted"));
        }
        if has_whole_network {
            return Err(format!(
                "the secret `{name}` takes the proxy, which scripts lack if the whole network is allowed"
            ));
        }
    }
    Ok(())
}
