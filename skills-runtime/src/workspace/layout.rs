//! The folders of a workspace, as its programs see them.

pub(super) const SKILLS: &str = "skills";
pub(super) const UPLOADS: &str = "uploads";
pub(super) const OUTPUTS: &str = "outputs";
pub(super) const HOME: &str = "home";
pub(super) const TEMPORARY: &str = "tmp";

pub(super) const FOLDERS: [&str; 5] = [SKILLS, UPLOADS, OUTPUTS, HOME, TEMPORARY];

/// Where an isolated program finds the workspace. It is not `/workspace`, which many hosts have and may grant.
pub(crate) const ISOLATED_ROOT: &str = "/session/workspace";

/// Where an isolated program finds a home that it does not share with the rest of the session.
#[cfg(target_os = "linux")]
pub(super) const PRIVATE_HOME: &str = "/session/home";
