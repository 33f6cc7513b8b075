//! Hands each change of the folder to the runtime. This runs on the watcher's thread, and holds up no client.

use anyhow::Result;
use skills_runtime::{Diagnostic, SkillRuntime, SkillSet, Watch, WatchError};

use crate::output::{self, counted};
use crate::tree::TreeArgs;

pub(super) fn start(tree: &TreeArgs, runtime: SkillRuntime) -> Result<Watch> {
    let on_reload = move |set: &SkillSet, warnings: &[Diagnostic]| {
        // The first set is the one that was just loaded, unless an edit came between.
        if *set == runtime.skills() {
            return;
        }
        warnings.iter().for_each(output::diagnostic);
        match runtime.replace_skills(set) {
            Ok(()) => output::status("Reloaded", &counted(set.len(), "skill")),
            Err(error) => output::error(&format!("{error}; restart the server to take in the change")),
        }
    };
    let on_error = |error: &WatchError| {
        match error {
            WatchError::Load(error) => error.diagnostics().iter().for_each(output::diagnostic),
            error => output::error(&error.to_string()),
        }
        output::note("still serving the last skills that had no errors");
    };
    Ok(Watch::builder(tree.root()).loader(tree.loader()).on_reload(on_reload).on_error(on_error).start()?)
}
