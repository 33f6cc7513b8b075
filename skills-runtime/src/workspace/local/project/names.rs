//! What scripts may not change in a project, because some program outside the sandbox would obey it.

use std::path::Path;

use skills_format::path::{LOCK_FILE, MANIFEST_FILE, OWN_FOLDER, SKILL_FILE, UPDATE_STAGING, VENDOR_FOLDER};

/// These are protected at any depth, and in any case.
const PROTECTED: &[&str] = &[
    // Git and its hooks.
    ".git",
    ".gitconfig",
    ".githooks",
    ".github",
    ".gitmodules",
    ".husky",
    ".pre-commit-config.yaml",
    // Coding agents.
    ".agents",
    ".claude",
    ".codex",
    ".cursor",
    ".cursorrules",
    ".gemini",
    ".goose",
    ".mcp.json",
    ".opencode",
    ".windsurf",
    "AGENTS.md",
    "AGENTS.override.md",
    "CLAUDE.local.md",
    "CLAUDE.md",
    "GEMINI.md",
    "opencode.json",
    "opencode.jsonc",
    // Editors, and settings that shells and agents load unasked.
    ".devcontainer",
    ".env",
    ".envrc",
    ".idea",
    ".vscode",
    ".zed",
    // Skills.
    LOCK_FILE,
    MANIFEST_FILE,
    SKILL_FILE,
    UPDATE_STAGING,
];

/// These are protected by their path from the project's root.
pub(super) const SKILL_FOLDERS: [&str; 2] = [OWN_FOLDER, VENDOR_FOLDER];

/// Installed packages and caches. They hold most of a project's files, and none of the user's own.
const PACKAGES: [&str; 3] = ["node_modules", "site-packages", "__pycache__"];

pub(super) fn is_protected(path: &Path) -> bool {
    path.file_name().is_some_and(|own| PROTECTED.iter().any(|name| own.eq_ignore_ascii_case(name)))
}

pub(super) fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// Whether a survey looks into `folder`. Of a repository's own folders, only the hooks and the submodules' matter.
pub(super) fn is_surveyed(folder: &Path) -> bool {
    let is_submodule = |parent: &Path| {
        parent.ancestors().any(|above| is_named(above, ".git")) && parent.join("HEAD").exists()
    };
    if folder.parent().is_some_and(|parent| is_named(parent, ".git") || is_submodule(parent)) {
        folder.ends_with("hooks") || folder.ends_with("modules")
    } else {
        !PACKAGES.iter().any(|name| folder.ends_with(name))
    }
}
