//! Gets the workspace ready for a call, with the skills that the call needs.

use std::collections::HashSet;
use std::io;
use std::time::Duration;

use super::workspace_in;
use crate::runtime::builtin::{BuiltinCall, SessionAccess};
use crate::tool::ToolError;
use crate::tool::callback::supervised;
use crate::workspace::{Prepared, siblings};
use crate::{Context, Skill};

/// How long a workspace may take to be made and filled. A remote one may first have to boot.
const SETUP_TIMEOUT: Duration = Duration::from_mins(5);

/// For a file tool: writes out the active skills.
pub(super) async fn for_files(session: &dyn SessionAccess) -> Result<Context, String> {
    Ok(Context::new().with(with_skills(session, session.active_skills()).await?))
}

/// For a program: waits for its turn, and writes out the `skills` and those that the model's `words` reach into.
pub(super) async fn for_program<'a>(
    session: &dyn SessionAccess,
    mut skills: Vec<String>,
    words: impl IntoIterator<Item = &'a str>,
) -> Result<Context, String> {
    let reached: HashSet<&str> = words.into_iter().flat_map(siblings::above).collect();
    if !reached.is_empty() {
        let listed = session.listed().skills().map(Skill::name).filter(|name| reached.contains(name));
        skills.extend(listed.map(str::to_owned));
    }
    let turn = workspace_in(session.context()).wait_for_turn().await;
    Ok(Context::new().with(turn).with(with_skills(session, skills).await?))
}

/// What [`for_program`] has made for this call.
pub(super) fn prepared<'a>(call: &BuiltinCall<'a>) -> Result<&'a Prepared, ToolError> {
    call.prepared.get().ok_or_else(|| ToolError::Failed("the workspace has not been set up".to_owned()))
}

/// Runs a step that may have to make the workspace.
pub(super) async fn set_up<T>(step: impl Future<Output = io::Result<T>>) -> Result<T, String> {
    match supervised(Some(SETUP_TIMEOUT), || step).await {
        Ok(done) => done.map_err(|error| format!("the workspace cannot be set up: {error}")),
        Err(fault) => Err(format!("the workspace cannot be set up: it {fault}")),
    }
}

/// Writes out the skills with these `names`, and the enabled ones that those reach into.
async fn with_skills(session: &dyn SessionAccess, mut names: Vec<String>) -> Result<Prepared, String> {
    let workspace = workspace_in(session.context());
    let (mut skills, mut seen) = (Vec::new(), HashSet::new());
    names.retain(|name| seen.insert(name.clone()));
    for name in &names {
        skills.push(session.read(name).await?);
    }
    let mut scanned = 0;
    while let Some(skill) = skills.get(scanned) {
        for name in workspace.siblings.mentioned_by(skill).await.iter() {
            // The skill may only speak of that sibling, so one that cannot be read is no reason to fail.
            if session.is_enabled(name) && seen.insert(name.clone()) {
                skills.extend(session.read(name).await);
            }
        }
        scanned += 1;
    }
    set_up(workspace.prepare(&skills, |name| session.is_enabled(name))).await
}
