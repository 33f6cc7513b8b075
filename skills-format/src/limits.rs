//! The limits on a skill and on a tree.

/// Characters in a name.
pub const NAME_CHARS: usize = 64;
/// Characters in a description.
pub const DESCRIPTION_CHARS: usize = 1024;
/// Characters in `compatibility`.
pub const COMPATIBILITY_CHARS: usize = 500;
/// Lines of instructions, as the specification advises.
pub const INSTRUCTION_LINES: usize = 500;

/// Bytes of frontmatter, both as written and with its aliases expanded.
pub const FRONTMATTER_BYTES: usize = 16 << 10;
/// Lists and maps inside one another in frontmatter.
pub const FRONTMATTER_DEPTH: usize = 64;
/// Bytes in a `SKILL.md`.
pub const SKILL_FILE_BYTES: u64 = 1 << 20;
/// Bytes in a resource.
pub const FILE_BYTES: u64 = 64 << 20;
/// Files in a skill, its `SKILL.md` included.
pub const SKILL_FILES: usize = 10_000;
/// Bytes in all the skills of a tree.
pub const TREE_BYTES: u64 = 1 << 30;
/// Folders inside one another below the root.
pub const TREE_DEPTH: usize = 64;

/// Bytes in a manifest.
pub const MANIFEST_BYTES: u64 = 1 << 20;
/// Sources in a manifest.
pub const SOURCES: usize = 256;

/// The `[skills.NAME]` tables of a manifest.
pub const SKILL_TABLES: usize = 1024;
/// Bytes in a lock.
pub const LOCK_BYTES: u64 = 64 << 20;

/// Findings of each rule in one file or list of names. Each costs a pass over the file, or over all the skills.
pub const FINDINGS: usize = 50;
