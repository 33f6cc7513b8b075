//! Tells a program's user that installed skills are outdated.

use skills_runtime::{Installer, SkillSet};

use crate::agents::{AGENTS, Roots, Scope};

/// A line for the user if an agent has an outdated copy of one of `skills`, in this project or in the home folder.
///
/// It gives the command that updates them, and assumes that the program has [`SkillsCommand`](crate::SkillsCommand)
/// as `<owner> skills`. Copies that are missing, modified or foreign give no reminder.
///
/// It is cheap enough for every run: it writes nothing, and while the copies are current it reads only their records.
///
/// ```
/// # static SKILLS: skills_runtime::SkillSet = skills_runtime::skills!("skills");
/// if let Some(reminder) = skills_clap::reminder("mytool", &SKILLS) {
///     eprintln!("note: {reminder}");
/// }
/// ```
pub fn reminder(owner: &str, skills: &SkillSet) -> Option<String> {
    let (roots, installer) = (Roots::find(), Installer::new(owner));
    let command = |(scope, flag)| {
        let mut folders = roots.folders(&AGENTS, scope)?;
        folders.extend(roots.deprecated(&folders, scope));
        let outdated = folders.iter().filter(|folder| installer.has_outdated(skills, &folder.path));
        // Naming one of a folder's agents is enough to update it.
        let agents: Vec<&str> = outdated.map(|folder| folder.agents[0]).collect();
        (!agents.is_empty()).then(|| format!("`{owner} skills install{flag} --agent {}`", agents.join(",")))
    };
    let scopes = [(Scope::Project, ""), (Scope::User, " --scope user")];
    let commands: Vec<String> = scopes.into_iter().filter_map(command).collect();
    (!commands.is_empty())
        .then(|| format!("the installed skills of {owner} are outdated; run {}", commands.join(" and ")))
}
