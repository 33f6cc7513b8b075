//! [`Scripts`], checked and ready for sessions to share.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::{fmt, io};

use skills_format::path;

use super::backend::{Backend, Caller};
use super::grant::PerGrant;
use super::layout::FOLDERS;
use super::local::{self, LocalExecutor};
use super::options::Mode;
use super::output::OutputLimit;
use super::remote::RemoteWorkspace;
use super::{Executor, Grant, Scripts, SetupError};
use crate::{Context, Skill, SkillSet, wording};

pub(crate) struct Runner {
    mode: Mode,
    pub(super) machine: Machine,
    /// Each skill's includes what all scripts get.
    grants: PerGrant<Grant>,
    /// The skills with a grant, as they were when the runtime was built.
    holders: OnceLock<HashMap<String, Skill>>,
    pub(super) output_limit: OutputLimit,
}

pub(super) enum Machine {
    Local(LocalExecutor),
    Remote(Arc<dyn Executor>),
}

impl Runner {
    pub(crate) fn new(scripts: &Scripts) -> Result<Self, SetupError> {
        let is_isolated = matches!(scripts.mode, Mode::Isolated);
        if let Some(skill) = scripts.grants.by_skill.keys().next().filter(|_| !is_isolated) {
            return Err(SetupError::Invalid(format!(
                "the grant for `{skill}` takes `Scripts::isolated()`, which alone can keep it from other scripts"
            )));
        }
        let grants = scripts.grants.try_map(|own| {
            let mut grant = scripts.grants.common.clone();
            grant.merge(own.clone());
            if !matches!(scripts.mode, Mode::Remote(_)) {
                grant.interpreters.values_mut().for_each(local::anchor);
            }
            check(&grant).map(|()| grant).map_err(SetupError::Invalid)
        })?;
        let machine = match &scripts.mode {
            Mode::Remote(_) if scripts.keeps_workspaces => {
                return Err(SetupError::Invalid("only workspaces on this machine can be kept".to_owned()));
            }
            Mode::Remote(executor) => Machine::Remote(Arc::clone(executor)),
            _ => Machine::Local(LocalExecutor::new(scripts, &grants)?),
        };
        let usual_limit = if is_isolated { OutputLimit::ISOLATED } else { OutputLimit::DEFAULT };
        let output_limit = scripts.output_limit.map_or(usual_limit, OutputLimit::in_all);
        Ok(Self { mode: scripts.mode.clone(), machine, grants, holders: OnceLock::new(), output_limit })
    }

    /// Ties each grant to its skill as it is in `skills`, the runtime's first set.
    pub(crate) fn bind_grants(&self, skills: &SkillSet) -> Result<(), SetupError> {
        let holders = self.grants.by_skill.keys().map(|name| {
            let skill = skills.find(name).filter(|_| path::is_plain_name(name)).ok_or_else(|| {
                let unknown = wording::unknown("skill", name, skills.names());
                SetupError::Invalid(format!("cannot apply `for_skill`: {unknown}"))
            })?;
            Ok((name.clone(), skill.clone()))
        });
        let holders = holders.collect::<Result<_, SetupError>>()?;
        self.holders.get_or_init(|| holders);
        Ok(())
    }

    pub(super) fn has_grant_for(&self, name: &str) -> bool {
        self.grants.by_skill.contains_key(name)
    }

    pub(super) fn is_granted(&self, skill: &Skill) -> bool {
        let holder = self.holders.get().and_then(|holders| holders.get(skill.name()));
        holder.is_some_and(|holder| source_and_trust(holder) == source_and_trust(skill))
    }

    /// Whether the files of `skill` may be where a program can run them.
    pub(super) fn admits(&self, skill: &Skill) -> bool {
        skill.is_trusted() || !matches!(self.mode, Mode::Unconfined)
    }

    pub(super) fn grant(&self, caller: &Caller) -> &Grant {
        self.grants.get(caller.granted())
    }

    pub(super) async fn open(&self, context: &Context) -> io::Result<Box<dyn Backend>> {
        Ok(match &self.machine {
            Machine::Local(executor) => Box::new(executor.create().await?),
            Machine::Remote(executor) => {
                Box::new(RemoteWorkspace::new(executor.open(context, &FOLDERS).await?))
            }
        })
    }
}

/// The commit is left out, so that a grant survives an update.
fn source_and_trust(skill: &Skill) -> (Option<(&str, &str)>, bool) {
    (skill.origin().map(|origin| (origin.name(), origin.url())), skill.is_trusted())
}

fn check(grant: &Grant) -> Result<(), String> {
    let is_variable = |key: &str| !key.is_empty() && !key.contains(['=', '\0']);
    if let Some((key, _)) = grant.env.iter().find(|(key, value)| !is_variable(key) || value.contains('\0')) {
        return Err(format!("the environment variable {key:?} cannot be passed"));
    }
    match grant.interpreters.values().find(|program| program.to_str().is_none()) {
        Some(program) => Err(format!("the interpreter's path `{}` is not UTF-8", program.display())),
        None => Ok(()),
    }
}

impl fmt::Debug for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner").field("mode", &self.mode).finish_non_exhaustive()
    }
}
