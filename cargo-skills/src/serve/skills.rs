//! From a folder to a runtime, at the start and on each change.

use std::collections::BTreeSet;

use anyhow::Result;
use skills_format::{Scope, Severity};
use skills_runtime::{
    Diagnostic, Guardrail, Scripts, Skill, SkillRuntime, SkillSet, Verdict, Watch, WatchError,
};

use crate::output::{self, counted};
use crate::tree::TreeArgs;

/// All of the skills or none, as with the macro: nobody may be reading a server's warnings.
pub(super) fn load(tree: &TreeArgs) -> Option<SkillSet> {
    let (set, diagnostics) = tree.load(Scope::Whole);
    report(&diagnostics);
    diagnostics.iter().all(|diagnostic| diagnostic.severity() != Severity::Error).then_some(set)
}

pub(super) fn bind(set: &SkillSet, runs_scripts: bool) -> Result<SkillRuntime> {
    let mut builder = SkillRuntime::builder(set).discovery(true);
    if runs_scripts {
        builder = builder.scripts(Scripts::sandboxed());
    }
    // A guardrail is code of the program that the skill was written for. What it would check must not run unchecked.
    for name in set.iter().flat_map(Skill::guardrails).collect::<BTreeSet<_>>() {
        let refusal =
            format!("this server does not have the guardrail `{name}`, so it runs nothing under it");
        if runs_scripts {
            output::warning(&refusal);
        }
        builder =
            builder.guardrail(Guardrail::input(name, move |_| std::future::ready(Verdict::reject(&refusal))));
    }
    Ok(builder.build()?)
}

pub(super) fn watch(tree: &TreeArgs, runtime: SkillRuntime) -> Result<Watch> {
    let on_reload = move |set: &SkillSet, warnings: &[Diagnostic]| {
        // The first set is the one that was just loaded, unless an edit came between.
        if *set == runtime.skills() {
            return;
        }
        report(warnings);
        match runtime.replace_skills(set) {
            Ok(()) => output::status("Reloaded", &counted(set.len(), "skill")),
            Err(error) => output::error(&format!("{error}; restart the server to take in the change")),
        }
    };
    let on_error = |error: &WatchError| {
        match error {
            WatchError::Load(error) => report(error.diagnostics()),
            error => output::error(&error.to_string()),
        }
        output::note("still serving the last skills that had no errors");
    };
    Ok(Watch::builder(tree.root()).loader(tree.loader()).on_reload(on_reload).on_error(on_error).start()?)
}

fn report(diagnostics: &[Diagnostic]) {
    diagnostics.iter().for_each(output::diagnostic);
}
