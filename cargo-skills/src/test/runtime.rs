//! The runtime in which tests run.

use std::collections::BTreeSet;
use std::future;

use anyhow::Result;
use clap::Arg;
use clap::builder::Resettable;
use skills_runtime::{Activation, Guardrail, Skill, SkillRuntime, SkillSet, Verdict};

use crate::serve::ScriptArgs;

/// Adapts a flag of `serve`. Scripts and the workspace tools are always on here, so no flag has to ask for them.
pub(super) fn with_scripts_on(arg: Arg) -> Arg {
    match arg.get_id().as_str() {
        "scripts" | "workspace_tools" => arg.hide(true).default_value("true"),
        "sync" | "project" => arg.hide(true),
        _ if arg.get_help_heading() == Some("Scripts") => arg.requires(Resettable::Reset),
        _ => arg,
    }
}

/// Where there is no sandbox at all, the runtime has no scripts, and tests that need none still run.
pub(super) fn build(set: &SkillSet, flags: &ScriptArgs, time_zone: Option<&str>) -> Result<SkillRuntime> {
    // The model has to load a skill before it can run a script of it, so "loaded" means just that.
    let mut builder = SkillRuntime::builder(set).activation(Activation::OnLoad);
    // A guardrail is code of a program. A test can do without it only if its scripts have no effect outside the sandbox.
    let online = set.iter().filter(|skill| skill.granted_hosts().next().is_some());
    let guarding_hosts: BTreeSet<_> = online.flat_map(Skill::guardrails).collect();
    for name in set.iter().flat_map(Skill::guardrails).collect::<BTreeSet<_>>() {
        let is_needed = flags.reach_outside() || guarding_hosts.contains(name);
        let refusal = format!(
            "this command lacks the guardrail `{name}`, so it runs nothing under it that reaches outside the sandbox"
        );
        let verdict =
            move |_| future::ready(if is_needed { Verdict::reject(&refusal) } else { Verdict::allow() });
        builder = builder.guardrail(Guardrail::input(name, verdict));
    }
    if let Some(scripts) = flags.settings()?.filter(|_| cfg!(target_os = "linux")) {
        let scripts = time_zone.into_iter().fold(scripts, |scripts, zone| scripts.env("TZ", zone));
        builder = builder.scripts(scripts).workspace_tools(true);
    }
    Ok(builder.build()?)
}
