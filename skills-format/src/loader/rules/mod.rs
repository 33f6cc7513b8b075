//! One file for each rule, with its check, its text and its examples.
//!
//! To add a rule, write its file, and list it here and in the [registry](super::rule). The tests run its
//! examples, and write its snapshot and its section of the manual.

mod apply;

pub(super) mod broken_link;
pub(super) mod broken_resource_link;
pub(super) mod broken_symlink;
pub(super) mod compatibility_length;
pub(super) mod conflict_marker;
pub(super) mod crlf_script;
pub(super) mod description_length;
pub(super) mod duplicate_description;
pub(super) mod duplicate_name;
pub(super) mod field_type;
pub(super) mod hard_coded_path;
pub(super) mod hidden_text;
pub(super) mod invalid_checklist;
pub(super) mod invalid_encoding;
pub(super) mod invalid_governance;
#[cfg_attr(not(feature = "manifest"), expect(dead_code, reason = "only its text is needed"))]
pub(super) mod invalid_manifest;
pub(super) mod invalid_option;
pub(super) mod invalid_text;
pub(super) mod invalid_yaml;
pub(super) mod invocation_mismatch;
pub(super) mod lfs_pointer;
pub(super) mod likely_secret;
pub(super) mod link_outside_skill;
#[cfg_attr(not(feature = "manifest"), expect(dead_code, unreachable_pub, reason = "only its text is needed"))]
pub(super) mod lock_mismatch;
pub(super) mod long_instructions;
pub(super) mod mentioned_file_missing;
pub(super) mod missing_field;
pub(super) mod missing_frontmatter;
pub(super) mod missing_skill_file;
pub(super) mod misspelled_field;
pub(super) mod name_format;
pub(super) mod name_mismatch;
pub(super) mod nested_skill;
pub(super) mod no_skills;
pub(super) mod non_portable_field;
pub(super) mod non_portable_path;
pub(super) mod not_packaged;
pub(super) mod repaired;
pub(super) mod second_frontmatter;
pub(super) mod secret_file;
pub(super) mod skill_file_case;
pub(super) mod symlink_escape;
pub(super) mod too_large;
pub(super) mod truncated_description;
pub(super) mod unclosed_fence;
pub(super) mod unknown_guardrail;
pub(super) mod unknown_tool;
pub(super) mod unread_skill;
pub(super) mod unreadable;
pub(super) mod untracked_directory;
pub(super) mod unused_option;

pub(crate) use self::apply::{Check, Definition, Findings, Subject, apply};
