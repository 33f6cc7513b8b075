//! Gets the workspace ready for a call, with the skills that the call needs.

use std::collections::HashSet;
use std::io;
use std::time::Duration;

use crate::Skill;
use crate::builtin::BuiltinCall;
use crate::session::SessionRun;
use crate::tool::ToolError;
use crate::tool::callback::supervised;
use crate::workspace::{Prepared, Supply, Turn, siblings};

/// How long a workspace may take to be made and filled. A remote one may first have to boot.
const SETUP_TIMEOUT: Duration = Duration::from_mins(5);

/// For a file tool: waits until it may use the project, then writes out the active skills.
pub(super) async fn for_files(call: &mut BuiltinCall<'_>) -> Result<(), String> {
    let turn = call.session.workspace().wait_for_project().await;
    call.prepared =
        Some(with_skills(call.session, call.session.active_skills(), Supply::default(), turn).await?);
    Ok(())
}

/// For a program: waits for its turn to run, then writes out `skills` and any other skill whose folder is named in
/// `words`, which are the model's command line or arguments. It gets the packages of the last of `skills` that has any.
pub(super) async fn for_program<'a>(
    call: &mut BuiltinCall<'_>,
    mut skills: Vec<String>,
    words: impl IntoIterator<Item = &'a str>,
) -> Result<(), String> {
    let session = call.session;
    let mut supplied = None;
    for name in &skills {
        let skill = session.read(name).await?;
        let locked = skill.fields().provenance.synced.as_ref();
        let has_packages = locked.is_some_and(|locked| !locked.python.is_empty() || !locked.npm.is_empty());
        if has_packages || supplied.is_none() {
            supplied = Some(skill);
        }
    }
    // Installing may take minutes, so it comes before the turn, and under no timeout.
    let supply = match supplied {
        Some(skill) => session.workspace().supply(skill, |name| session.is_enabled(name)).await,
        None => Supply::default(),
    };
    let reached: HashSet<&str> = words.into_iter().flat_map(siblings::above).collect();
    if !reached.is_empty() {
        let listed = session.listed().skills().map(Skill::name).filter(|name| reached.contains(name));
        skills.extend(listed.map(str::to_owned));
    }
    let turn = session.workspace().wait_for_turn().await;
    call.prepared = Some(with_skills(session, skills, supply, turn).await?);
    Ok(())
}

/// What [`for_program`] has made for this call.
pub(super) fn prepared<'a>(call: &'a BuiltinCall<'_>) -> Result<&'a Prepared, ToolError> {
    call.prepared.as_ref().ok_or_else(|| ToolError::Failed("the workspace has not been set up".to_owned()))
}

/// Runs a step that may have to make the workspace.
pub(super) async fn set_up<T>(step: impl Future<Output = io::Result<T>>) -> Result<T, String> {
    match supervised(Some(SETUP_TIMEOUT), || step).await {
        Ok(done) => done.map_err(|error| format!("the workspace cannot be set up: {error}")),
        Err(fault) => Err(format!("the workspace cannot be set up: it {fault}")),
    }
}

/// Writes out the skills with these `names`, and each enabled skill whose folder they refer to.
async fn with_skills(
    session: SessionRun<'_>,
    names: Vec<String>,
    supply: Supply,
    turn: Turn,
) -> Result<Prepared, String> {
    let workspace = session.workspace();
    let (mut skills, mut seen) = (Vec::new(), HashSet::new());
    for name in names.iter().filter(|&name| seen.insert(name.clone())) {
        skills.push(session.read(name).await?);
    }
    let mut scanned = 0;
    while let Some(skill) = skills.get(scanned) {
        for name in workspace.siblings.mentioned_by(skill).await.iter() {
            // The skill may mention its sibling without needing it, so one that cannot be read is left out.
            if session.is_enabled(name) && seen.insert(name.clone()) {
                skills.extend(session.read(name).await);
            }
        }
        scanned += 1;
    }
    set_up(workspace.prepare(&skills, supply, turn, |name| session.is_enabled(name))).await
}
