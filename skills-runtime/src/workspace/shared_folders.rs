//! Makes `uploads/x` and `outputs/x` mean the workspace's files to a script, which starts in its skill's folder.
//!
//! That folder gets a link for each of the two. Where it cannot, the script's arguments are rewritten instead.

use skills_format::path;

use super::layout::{OUTPUTS, UPLOADS};
use super::{Runner, Workspace};
use crate::Skill;

pub(super) const SHARED: [&str; 2] = [UPLOADS, OUTPUTS];

/// The path of `shared` from a skill's folder.
pub(super) fn from_skill(shared: &str) -> String {
    format!("../../{shared}")
}

impl Runner {
    /// The links that the folder of `skill` gets: none on another machine, and none in the place of its own files.
    pub(super) fn links_for(&self, skill: &Skill) -> Vec<&'static str> {
        let is_taken = |name| skill.resources().any(|file| file.path().split('/').next() == Some(name));
        SHARED.into_iter().filter(|&name| cfg!(unix) && self.is_local() && !is_taken(name)).collect()
    }
}

impl Workspace {
    /// Rewrites those `args` of a script of `skill` that would miss the workspace's folders for want of a link.
    pub(crate) fn redirect(&self, skill: &Skill, args: &mut [String]) {
        // There a relative path means one of the user's files.
        if self.project().is_some() {
            return;
        }
        let links = self.runner().map(|runner| runner.links_for(skill)).unwrap_or_default();
        for arg in args {
            let start = if arg.starts_with('-') { arg.find('=').map_or(0, |sign| sign + 1) } else { 0 };
            let value = arg[start..].trim_start_matches("./");
            let is_unlinked = |name: &&str| !links.contains(name) && path::below(name, value).is_some();
            if SHARED.iter().any(is_unlinked) && skill.resource(value).is_none() {
                *arg = format!("{}{}", &arg[..start], from_skill(value));
            }
        }
    }
}
