//! Gives a call the packages of its skill, and says what a failed script lacked.

use std::path::PathBuf;
use std::slice;
use std::sync::Arc;

use skills_format::needs::{Synced, is_host_granted};

use super::packages::{Failure, Installed};
use super::{Invocation, Runner, Workspace};
use crate::Skill;
use crate::tool::callback::off_thread;
use crate::wording::quoted;

/// What was found for the one skill that a call is for.
#[derive(Default)]
pub(crate) struct Supply {
    pub(super) skill: String,
    pub(super) is_trusted: bool,
    pub(super) installed: Installed,
    /// What is known to be lacking before the program runs, as phrases.
    lacks: Vec<String>,
}

impl Runner {
    /// The locked packages that scripts of `skill` use. A Python that the user has set brings its own.
    fn locked(&self, skill: &Skill) -> Option<Synced> {
        let mut synced =
            skill.fields().provenance.synced.clone().filter(|_| self.is_local() && self.admits(skill))?;
        if self.has_own_python(skill) {
            synced.requires_python = None;
        }
        Some(synced)
    }

    fn has_own_python(&self, skill: &Skill) -> bool {
        self.grant_of(skill).1.interpreters.contains_key("py")
    }

    pub(crate) async fn install(&self, skill: &Skill) -> Result<(), Failure> {
        let Some(synced) = self.locked(skill) else { return Ok(()) };
        let environments = self.environments.clone();
        off_thread(move || environments.install(&synced)).await.map(drop)
    }

    async fn installed(&self, skill: &Skill) -> Installed {
        let Some(synced) = self.locked(skill) else { return Installed::default() };
        let environments = self.environments.clone();
        off_thread(move || environments.installed(&synced)).await
    }

    pub(crate) async fn find_program(&self, skill: &Skill, names: &[String]) -> Option<PathBuf> {
        let (host, names) = (Arc::clone(self.host()?), names.to_vec());
        let (granted, installed) = (self.grant_of(skill).0.map(str::to_owned), self.installed(skill).await);
        off_thread(move || host.environment(granted.as_deref(), &installed).ok()?.find_installed(&names))
            .await
    }
}

impl Workspace {
    /// Finds the packages of `skill`, and first installs them if the runtime may. Without them, its scripts still run.
    pub(crate) async fn supply(&self, skill: &Skill, is_enabled: impl Fn(&str) -> bool) -> Supply {
        let Ok(runner) = self.runner() else { return Supply::default() };
        let mut installed = runner.installed(skill).await;
        if installed.is_partial && runner.syncs_on_use {
            // The model cannot mend this, and the reason may name a private index.
            if let Err(reason) = runner.install(skill).await {
                tracing::warn!("the packages of {} cannot be installed: {reason}", quoted(skill.name()));
            }
            installed = runner.installed(skill).await;
        }

        let requires = skill.requires();
        let absent = requires.skills.iter().filter(|name| !is_enabled(name));
        let mut lacks: Vec<_> = absent.map(|name| format!("the skill {}", quoted(name))).collect();
        let python = requires.python.iter().filter(|_| !runner.has_own_python(skill));
        let packages: Vec<_> = python.chain(&requires.npm).map(|package| quoted(package)).collect();
        let is_unlocked = runner.is_local() && skill.fields().provenance.synced.is_none();
        if installed.is_partial || (is_unlocked && !packages.is_empty()) {
            let named =
                if packages.is_empty() { String::new() } else { format!(" ({})", packages.join(", ")) };
            let has_failed = installed.is_partial && runner.syncs_on_use;
            let step = if has_failed {
                "the server could not install, as its log explains"
            } else {
                "`cargo skills sync` installs"
            };
            lacks.push(format!("its packages{named}, which {step}"));
        }
        Supply { skill: skill.name().to_owned(), is_trusted: skill.is_trusted(), installed, lacks }
    }
}

impl Supply {
    /// A note on what `skill` requires, and did not have when it ran `invocation`.
    pub(super) async fn unmet(
        &self,
        runner: &Runner,
        skill: &Skill,
        invocation: &Invocation,
    ) -> Option<String> {
        let (requires, (_, grant), mut lacks) =
            (skill.requires(), runner.grant_of(skill), self.lacks.clone());
        let table = &skill.fields().provenance.network;
        for name in &requires.env {
            let is_secret =
                grant.reach.secrets.contains_key(name) || table.secrets.iter().any(|(own, _)| own == name);
            if !is_secret && !invocation.env.contains_key(name) {
                lacks.push(format!("the variable {}", quoted(name)));
            }
        }
        // Nothing is known of another machine's programs and network.
        if runner.is_local() {
            let any = Some(&requires.any_program[..]).filter(|names| !names.is_empty());
            for names in requires.programs.iter().map(slice::from_ref).chain(any) {
                if runner.find_program(skill, names).await.is_none() {
                    let names: Vec<_> = names.iter().map(|name| quoted(name)).collect();
                    lacks.push(format!("the program {}", names.join(" or ")));
                }
            }
        }
        if runner.has_sandbox() && !grant.access.network {
            let granted = [&grant.reach.hosts[..], &table.hosts].concat();
            let refused = requires.hosts.iter().filter(|host| !is_host_granted(host, &granted));
            lacks.extend(refused.map(|host| format!("the host {}", quoted(host))));
        }
        (!lacks.is_empty())
            .then(|| format!("[The skill lacks what only the user can supply: {}.]", lacks.join("; ")))
    }
}
