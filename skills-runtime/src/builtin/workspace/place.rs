//! What the model is told of where the tools work: in the workspace, or in the user's project.
//!
//! Nothing here differs between sessions, which would spoil prompt caches.

use skills_format::path::{self, BASE_DIR};

use crate::Skill;
use crate::wording::quoted;
use crate::workspace::{ISOLATED_ROOT, folder_of};

pub(super) struct Place {
    pub(super) name: &'static str,
    pub(super) prompt_note: &'static str,
    /// What a model must know of an active skill to follow the paths in its instructions.
    pub(super) skill_note: fn(&Skill) -> String,
    /// Where a script starts, and how to give it files.
    pub(super) script: &'static str,
    /// Where a shell starts.
    pub(super) shell: &'static str,
    /// How a file tool's path is written.
    pub(super) path: &'static str,
}

pub(super) const WORKSPACE: Place = Place {
    name: "the workspace",
    prompt_note: "You have a private workspace. The user's files are in its folder `uploads`. Put files for the user \
        in its folder `outputs`.",
    skill_note: |skill| skill_note(skill, |folder| format!("{} in the workspace", quoted(folder))),
    script: "It starts in the skill's folder. Give it the user's files as uploads/NAME, and files for the user as \
        outputs/NAME.",
    shell: "at the workspace's root, where the folders uploads, outputs and skills are",
    path: "The path from the workspace's root, such as uploads/data.csv or outputs/report.md.",
};

pub(super) const PROJECT: Place = Place {
    name: "the user's project",
    prompt_note: "The skills' scripts run in the user's project folder, and read and write the user's own files by \
        paths from there. They cannot change its `.git`, skills or agents' and editors' settings, nor read its secrets.",
    skill_note: |skill| {
        skill_note(skill, |folder| format!("{} in the sandbox", quoted(&path::join(ISOLATED_ROOT, folder))))
    },
    script: "It starts in the user's project folder, so give it the user's files by their paths from there, and the \
        skill's own files as {baseDir}/PATH.",
    shell: "in the user's project folder",
    path: "The path from the project's folder, such as data/sales.csv.",
};

fn skill_note(skill: &Skill, describe: fn(&str) -> String) -> String {
    let folder = folder_of(skill).filter(|_| skill.resources().len() > 0);
    folder.map_or_else(String::new, |folder| {
        format!(
            "This skill's folder, which `{BASE_DIR}` stands for, is {}. Run its scripts with `run_skill_script`.",
            describe(&folder)
        )
    })
}
