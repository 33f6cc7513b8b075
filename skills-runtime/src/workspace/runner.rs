//! [`Scripts`], checked and ready for sessions to share.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, ErrorKind};
use std::sync::Arc;

use skills_format::path;

use super::grant::PerGrant;
use super::invocation::Caller;
use super::layout::FOLDERS;
use super::limits::Limits;
use super::local::{self, Host, Project};
use super::network::{self, Proxies, Proxy};
use super::options::Mode;
use super::output::OutputLimit;
use super::packages::Environments;
use super::{Executor, Grant, Opened, Scripts};
use crate::{BuildError, Context, Skill, SkillSet, wording};

pub(crate) struct Runner {
    mode: Mode,
    machine: Machine,
    /// A skill's grant here already includes what all scripts get.
    grants: PerGrant<Grant>,
    /// The grants as they were given, each without what all scripts get.
    own_grants: BTreeMap<String, Grant>,
    /// The skills with a grant, as they were when the runtime was built.
    holders: HashMap<String, Skill>,
    proxies: Proxies,
    pub(super) environments: Environments,
    pub(super) syncs_on_use: bool,
    pub(super) project: Option<Arc<Project>>,
    pub(super) output_limit: OutputLimit,
}

enum Machine {
    Local(Arc<Host>),
    Remote(Arc<dyn Executor>),
}

impl Runner {
    /// Each grant is tied to its skill as it is in `skills`, the set that the runtime is built with.
    pub(crate) fn new(scripts: &Scripts, skills: &SkillSet) -> Result<Self, BuildError> {
        let scripts = &network::with_manifest_holders(scripts, skills);
        check_mode(scripts).map_err(BuildError::InvalidScripts)?;
        let project = scripts.project.as_ref().map(|folder| Project::new(folder, scripts)).transpose()?;
        let grants = scripts.grants.try_map(|own| {
            let mut grant = scripts.grants.common.clone();
            grant.access.write.extend(scripts.project.clone());
            grant.merge(own.clone());
            if !matches!(scripts.mode, Mode::Remote(_)) {
                grant.interpreters.values_mut().for_each(local::anchor);
            }
            check_grant(&grant).map(|()| grant).map_err(BuildError::InvalidScripts)
        })?;
        let machine = match &scripts.mode {
            Mode::Remote(executor) => Machine::Remote(Arc::clone(executor)),
            _ => Machine::Local(Arc::new(Host::new(scripts, &grants)?)),
        };
        let mut holders = HashMap::new();
        for (name, grant) in &grants.by_skill {
            let Some(skill) = skills.find(name).filter(|_| path::is_plain_name(name)) else {
                let unknown = wording::unknown("skill", name, skills.names());
                return Err(BuildError::InvalidScripts(format!("cannot apply `for_skill`: {unknown}")));
            };
            network::check(grant, skill)?;
            holders.insert(name.clone(), skill.clone());
        }
        Ok(Self {
            mode: scripts.mode.clone(),
            machine,
            grants,
            own_grants: scripts.grants.by_skill.clone(),
            holders,
            project: project.map(Arc::new),
            proxies: Proxies::new(&scripts.network).map_err(BuildError::InvalidScripts)?,
            environments: scripts.environments.clone(),
            syncs_on_use: scripts.syncs_on_use,
            output_limit: scripts.output_limit,
        })
    }

    pub(super) fn has_grant_for(&self, name: &str) -> bool {
        self.grants.by_skill.contains_key(name)
    }

    pub(super) fn is_granted(&self, skill: &Skill) -> bool {
        let holder = self.holders.get(skill.name());
        holder.is_some_and(|holder| source_and_trust(holder) == source_and_trust(skill))
    }

    /// Whether `skill` may be written to a workspace. Without a sandbox, an untrusted one may not.
    pub(super) fn admits(&self, skill: &Skill) -> bool {
        skill.is_trusted() || !matches!(self.mode, Mode::Unconfined)
    }

    /// The name under which `skill` holds a grant, if it does, and all that its scripts get.
    pub(super) fn grant_of<'a>(&self, skill: &'a Skill) -> (Option<&'a str>, &Grant) {
        let granted = self.is_granted(skill).then(|| skill.name());
        (granted, self.grants.get(granted))
    }

    pub(crate) fn has_sandbox(&self) -> bool {
        self.mode.has_sandbox()
    }

    /// This machine, if that is where scripts run.
    pub(super) fn host(&self) -> Option<&Arc<Host>> {
        match &self.machine {
            Machine::Local(host) => Some(host),
            Machine::Remote(_) => None,
        }
    }

    /// The variables that the program has passed for `caller`. An untrusted skill gets only those of its own grant.
    pub(super) fn variables(&self, caller: &Caller) -> BTreeMap<String, String> {
        if caller.is_trusted() {
            return self.grants.get(caller.granted()).env.clone();
        }
        let own = caller.granted().and_then(|skill| self.own_grants.get(skill));
        own.map(|grant| grant.env.clone()).unwrap_or_default()
    }

    /// Whether `bash` gets a variable that untrusted skills do not.
    pub(super) fn has_shared_variables(&self) -> bool {
        self.grants.get(None).env.keys().any(|name| name != "PATH")
    }

    /// The proxy for a script of `skill`, or else for the model's command. None is needed with the whole network.
    pub(super) fn proxy(
        &self,
        skill: Option<&Skill>,
        context: &Context,
    ) -> Result<Option<Arc<Proxy>>, String> {
        let holder =
            skill.filter(|skill| self.is_granted(skill)).and_then(|skill| self.holders.get(skill.name()));
        let grant = self.grants.get(holder.map(Skill::name));
        let reach = network::reach_of(skill, holder, grant)?;
        Ok(self.proxies.for_call(&reach, context).filter(|_| !grant.access.network))
    }

    /// Whether workspaces are on this machine, where it costs no request to look at their files.
    pub(super) fn is_local(&self) -> bool {
        matches!(self.machine, Machine::Local(_))
    }

    pub(super) async fn open(&self, context: &Context) -> io::Result<Opened> {
        match &self.machine {
            Machine::Local(host) => Arc::clone(host).create().await,
            Machine::Remote(executor) => Ok(Opened::new(executor.open(context, &FOLDERS).await?, None)),
        }
    }

    pub(super) async fn reopen(&self, name: &str) -> io::Result<Opened> {
        match &self.machine {
            Machine::Local(host) if host.keeps_workspaces() => Arc::clone(host).reopen(name.to_owned()).await,
            _ => Err(io::Error::new(ErrorKind::Unsupported, "the runtime has no `keep_workspaces_in`")),
        }
    }
}

#[cfg(feature = "replay")]
impl Runner {
    /// Whether a script of `skill`, or else the model's command, may reach any host.
    pub(crate) fn reaches_network(&self, skill: Option<&Skill>) -> bool {
        let grant = self.grants.get(skill.map(Skill::name));
        let is_in_manifest = skill.is_some_and(|skill| skill.granted_hosts().next().is_some());
        grant.access.network || !grant.reach.hosts.is_empty() || is_in_manifest
    }

    /// The name and value of each variable that the program passes to any script.
    pub(crate) fn all_variables(&self) -> impl Iterator<Item = (&String, &String)> {
        self.own_grants.values().chain([&self.grants.common]).flat_map(|grant| &grant.env)
    }
}

/// The commit is left out, so that a grant survives an update.
fn source_and_trust(skill: &Skill) -> (Option<(&str, &str)>, bool) {
    (skill.origin().map(|origin| (origin.name(), origin.url())), skill.is_trusted())
}

/// Fails if a setting cannot be enforced where the scripts are to run.
fn check_mode(scripts: &Scripts) -> Result<(), String> {
    let may_isolate = matches!(scripts.mode, Mode::Sandboxed | Mode::Isolated);
    Err(if let Some(skill) = scripts.grants.by_skill.keys().next().filter(|_| !may_isolate) {
        format!(
            "the grant for `{skill}` takes `Scripts::isolated()`, which alone can keep it from other scripts"
        )
    } else if scripts.limits != Limits::default() && !scripts.mode.has_sandbox() {
        "`max_memory`, `max_processes` and `max_disk` take a sandbox on this machine".to_owned()
    } else if scripts.project.is_some() && !may_isolate {
        "a project takes the sandbox `isolated`, which alone can protect its settings and secrets".to_owned()
    } else if scripts.keeps_workspaces && matches!(scripts.mode, Mode::Remote(_)) {
        "only workspaces on this machine can be kept".to_owned()
    } else {
        return Ok(());
    })
}

fn check_grant(grant: &Grant) -> Result<(), String> {
    let is_variable = |key: &str| !key.is_empty() && !key.contains(['=', '\0']);
    if let Some((key, _)) = grant.env.iter().find(|(key, value)| !is_variable(key) || value.contains('\0')) {
        return Err(format!("the environment variable {key:?} cannot be passed"));
    }
    match grant.interpreters.values().find(|program| program.to_str().is_none()) {
        Some(program) => Err(format!("the interpreter's path `{}` is not UTF-8", program.display())),
        None => Ok(()),
    }
}
