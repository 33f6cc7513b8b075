//! Gets a workspace ready for a call, runs the call's program, and words the answer.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use skills_format::path;

use super::executor::Listing;
use super::interpreter::CommandLine;
use super::invocation::Caller;
use super::layout::OUTPUTS;
use super::local::{Changes, Visit};
use super::skills::{Lease, folder_of};
use super::{Invocation, Opened, ProcessOutput, Runner, Supply, Turn, Workspace};
use crate::tool::ToolError;
use crate::tool::callback::off_thread;
use crate::wording::quoted;
use crate::{Context, Resource, Skill, ToolOutput};

/// How many of a call's new files its answer names.
const NAMED_FILES: usize = 20;

const OUTPUTS_MADE: &str = "files made";
const OWN_FILES_MADE: &str = "files made outside `outputs`, which the user does not get";

/// A workspace that is ready for one call. The skills that were asked for keep their files while this lives.
pub(crate) struct Prepared {
    runner: Arc<Runner>,
    opened: Arc<Opened>,
    /// By the skill's name.
    leases: HashMap<String, io::Result<Lease>>,
    context: Context,
    supply: Supply,
    /// Set once the program starts. If the call times out, its output and its changes are read from here.
    invocation: OnceLock<Invocation>,
    /// What `outputs` held when the program started, if it could be listed.
    earlier_outputs: OnceLock<Listing>,
    /// Fields are dropped last, so the project is put right before another call gets its turn.
    _turn: Turn,
}

/// A call that is dropped must leave no protected name behind either. This blocks, because a server that is exiting
/// would not wait for another thread.
impl Drop for Prepared {
    fn drop(&mut self) {
        if let Some(visit) = self.invocation.get().and_then(|invocation| invocation.visit.as_ref()) {
            visit.finish();
        }
    }
}

impl Workspace {
    /// Makes the workspace if need be, and writes out `skills`. First it takes away those that are outdated.
    ///
    /// A skill that cannot be written is no error here, since `bash` must still be able to free the disk.
    pub(crate) async fn prepare(
        &self,
        skills: &[&Skill],
        supply: Supply,
        turn: Turn,
        is_enabled: impl Fn(&str) -> bool,
    ) -> io::Result<Prepared> {
        let (runner, opened) = (Arc::clone(self.runner()?), self.opened().await?);
        let wanted: HashMap<&str, &Skill> = skills.iter().map(|&skill| (skill.name(), skill)).collect();
        let is_current = |old: &Skill| {
            is_enabled(old.name())
                && wanted.get(old.name()).is_none_or(|&new| new == old && runner.admits(new))
        };
        let mut written = opened.skills.lock().await;
        written.remove_outdated(&*opened.backend, is_current).await?;
        // On another machine this takes a request, so there it is done only when files are likely to be missing.
        if runner.is_local() || (opened.needs_check.swap(false, Ordering::Relaxed) && !written.is_empty()) {
            written.note_deleted_files(&*opened.backend).await;
        }
        let mut leases = HashMap::new();
        for &skill in skills.iter().filter(|skill| runner.admits(skill)) {
            if let Some(usual) = folder_of(skill) {
                let lease = written.lease(&opened, &runner, skill, usual).await;
                leases.insert(skill.name().to_owned(), lease);
            }
        }
        drop(written);
        let (context, invocation, earlier_outputs) = (self.context.clone(), OnceLock::new(), OnceLock::new());
        Ok(Prepared { runner, opened, leases, context, supply, invocation, earlier_outputs, _turn: turn })
    }

    /// Fails, in words for the model, if no script of `skill` can run.
    pub(crate) fn check_runnable(&self, skill: &Skill) -> Result<(), String> {
        let name = quoted(skill.name());
        if folder_of(skill).is_none() {
            return Err(format!("{name} cannot be a folder's name, so its scripts cannot run"));
        }
        if self.runner().is_ok_and(|runner| !runner.admits(skill)) {
            return Err(format!("{name} is not trusted, and there is no sandbox, so its scripts cannot run"));
        }
        Ok(())
    }
}

impl Prepared {
    /// Runs `script` of `skill`. `args` is given the absolute path of that skill's folder.
    pub(crate) async fn run_script(
        &self,
        skill: &Skill,
        script: &Resource,
        args: impl FnOnce(&str) -> Vec<String>,
        timeout: Option<Duration>,
    ) -> Result<ToolOutput, ToolError> {
        let unavailable =
            |error: &io::Error| ToolError::Failed(format!("the workspace cannot be set up: {error}"));
        let lease = self.leases.get(skill.name()).ok_or_else(|| unavailable(&ErrorKind::NotFound.into()))?;
        let folder = lease.as_ref().map_err(unavailable)?.folder.clone();
        let absolute = path::join(self.opened.backend.root(), &folder);
        let (granted, grant) = self.runner.grant_of(skill);
        let (granted, links) = (granted.map(str::to_owned), self.runner.links_for(skill));
        let has_plugin_files =
            skill.resources().any(|file| path::below(path::PLUGIN_FILES, file.path()).is_some());
        let caller =
            Caller::Skill { granted, folder, is_trusted: skill.is_trusted(), links, has_plugin_files };

        let location = path::join(&absolute, script.path());
        let is_synced = self.runner.is_local() && skill.fields().provenance.synced.is_some();
        let Some(mut command) = CommandLine::of(script, &location, &grant.interpreters, is_synced) else {
            let path = quoted(script.path());
            return Err(format!("{path} is not a script: it has no `#!` line or known extension").into());
        };
        let interpreter = (command.programs != [location]).then(|| command.programs.join(" or "));
        command.args.extend(args(&absolute));
        self.run(command, Some(skill), caller, interpreter, timeout).await
    }

    /// Runs the model's `line` in a shell.
    pub(crate) async fn run_shell(
        &self,
        line: &str,
        timeout: Option<Duration>,
    ) -> Result<ToolOutput, ToolError> {
        self.run(CommandLine::new(&["bash"], &["-c", "--", line]), None, Caller::Model, None, timeout).await
    }

    /// What the program had printed and made when its call timed out.
    pub(crate) async fn output_so_far(&self) -> Option<ToolOutput> {
        let invocation = self.invocation.get()?;
        let files = self.changed_files(self.known_outputs().await);
        let mut sections = invocation.capture.streams().sections(self.runner.output_limit);
        sections.extend(invocation.proxy.iter().flat_map(|proxy| proxy.notes()));
        sections.extend(project_sections(invocation).await);
        sections.extend(files_section(OUTPUTS_MADE, &files));
        (!sections.is_empty()).then(|| ToolOutput { files, ..ToolOutput::error(sections.join("\n")) })
    }

    async fn run(
        &self,
        command: CommandLine,
        skill: Option<&Skill>,
        caller: Caller,
        interpreter: Option<String>,
        timeout: Option<Duration>,
    ) -> Result<ToolOutput, ToolError> {
        let Opened { backend, needs_check, .. } = &*self.opened;
        let mut invocation = self.runner.invocation(command, backend.root(), caller, timeout);
        invocation.proxy = self.runner.proxy(skill, &self.context)?;
        // Packages are code that their skill chose, and `bash` must not show an untrusted one the variables.
        if skill.is_some() || self.supply.is_trusted || !self.runner.has_shared_variables() {
            let supplied = self.leases.get(&self.supply.skill).and_then(|lease| lease.as_ref().ok());
            invocation.add_packages(&self.supply.installed, supplied.map(|lease| lease.folder.clone()));
        }
        if let Some(project) = self.runner.project.clone() {
            invocation.visit = Some(Arc::new(off_thread(|| Visit::begin(project)).await?));
        }
        let invocation = self.invocation.get_or_init(|| invocation);
        if let Ok(listing) = self.known_outputs().await {
            self.earlier_outputs.get_or_init(|| listing);
        }
        let earlier_own = self.own_files(&invocation.caller).await;
        let output = backend.run(invocation).await;
        let has_succeeded = output.as_ref().is_ok_and(|output| output.exit_code == 0);
        needs_check.fetch_or(matches!(invocation.caller, Caller::Model) || !has_succeeded, Ordering::Relaxed);
        let ProcessOutput { exit_code, streams, program, exceeded } =
            output.map_err(|error| ToolError::Failed(error.to_string()))?;
        let files = self.changed_files(self.opened.list(OUTPUTS).await);

        let mut sections = vec![format!("exit code: {exit_code}")];
        sections.extend(streams.sections(self.runner.output_limit));
        sections.extend(invocation.proxy.iter().flat_map(|proxy| proxy.notes()));
        if let Some(visit) = &invocation.visit {
            let [_, errors] = streams.texts();
            sections.extend(visit.note_on_secret(&errors));
        }
        if let Some(limit) = exceeded {
            sections.push(format!("[The call failed: {limit}.]"));
        } else if let Some(names) = interpreter.filter(|_| exit_code != 0) {
            sections.push(format!("interpreter: {}", program.unwrap_or(names)));
        }
        if let Some(skill) = skill.filter(|_| exit_code != 0) {
            sections.extend(self.supply.unmet(&self.runner, skill, invocation).await);
        }
        sections.extend(project_sections(invocation).await);
        sections.extend(files_section(OUTPUTS_MADE, &files));
        if let Some((before, after)) = earlier_own.zip(self.own_files(&invocation.caller).await) {
            sections.extend(files_section(OWN_FILES_MADE, &changed(&before, after)));
        }
        let failure = self.leases.values().find_map(|lease| lease.as_ref().err());
        sections.extend(failure.map(|error| format!("[A skill's files could not be written: {error}]")));
        let is_error = exit_code != 0 || exceeded.is_some();
        Ok(ToolOutput { is_error, files, ..ToolOutput::new(sections.join("\n")) })
    }

    /// What is in `outputs`, as far as that is known without a request to another machine.
    async fn known_outputs(&self) -> io::Result<Listing> {
        if self.runner.is_local() {
            self.opened.list(OUTPUTS).await
        } else {
            Ok(self.opened.last_outputs.lock().await.clone())
        }
    }

    /// What is in the folder of the calling skill, but for Python's caches. Another machine is not asked.
    async fn own_files(&self, caller: &Caller) -> Option<Listing> {
        match caller {
            Caller::Skill { folder, .. } if self.runner.is_local() => {
                let mut files = self.opened.list(folder).await.ok()?;
                files.retain(|path, _| !path.contains("/__pycache__/"));
                Some(files)
            }
            _ => None,
        }
    }

    /// The files in `outputs` that are new or have changed. It is empty if the folder could not be listed.
    fn changed_files(&self, after: io::Result<Listing>) -> Vec<String> {
        let (Some(before), Ok(after)) = (self.earlier_outputs.get(), after) else { return Vec::new() };
        changed(before, after)
    }
}

/// Puts the project right after the program, and says what has changed in it.
async fn project_sections(invocation: &Invocation) -> Vec<String> {
    let Some(visit) = invocation.visit.clone() else { return Vec::new() };
    let Changes { written, deleted, undone } = off_thread(move || visit.finish().clone()).await;
    let files = [("files changed in the project", written), ("files deleted from the project", deleted)];
    let files = files.into_iter().filter_map(|(heading, files)| files_section(heading, &files));
    let rest = (undone.len() > NAMED_FILES).then(|| format!("[And {} more.]", undone.len() - NAMED_FILES));
    files.chain(undone.iter().take(NAMED_FILES).map(|note| format!("[{note}]"))).chain(rest).collect()
}

fn changed(before: &Listing, mut after: Listing) -> Vec<String> {
    after.retain(|path, stamp| before.get(path) != Some(stamp));
    after.into_keys().collect()
}

fn files_section(heading: &str, files: &[String]) -> Option<String> {
    let mut named: Vec<String> = files.iter().take(NAMED_FILES).map(|path| quoted(path)).collect();
    named.extend((files.len() > NAMED_FILES).then(|| format!("and {} more", files.len() - NAMED_FILES)));
    (!files.is_empty()).then(|| format!("{heading}: {}", named.join(", ")))
}
