//! The registry of rules. A rule is one file here and one line of the table below.
//!
//! The file has a function `check`, which is given every [`Fact`] and reports those that break the rule, and an
//! `EXPLANATION`. The tests run the examples in that, and write the rule's snapshot and its section of the manual.

mod support;

use std::error::Error;
use std::fmt;
use std::str::FromStr;

pub use self::support::*;
use super::options::Level;
use crate::suggest;

macro_rules! rules {
    ($($level:ident { $($variant:ident = $name:literal in $module:ident,)* })*) => {
        $($(mod $module;)*)*

        /// A check on a tree of skills. Its name, as in `name-mismatch`, is what options and messages use.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $($(#[doc = concat!("`", $name, "`")] $variant,)*)*
        }

        impl Rule {
            /// Every rule, the gravest first.
            pub const ALL: &'static [Self] = &[$($(Self::$variant,)*)*];

            /// The rule's name.
            pub const fn name(self) -> &'static str {
                match self { $($(Self::$variant => $name,)*)* }
            }

            /// What the rule checks and why, with a bad and a good example, in Markdown.
            pub const fn explanation(self) -> &'static str {
                match self { $($(Self::$variant => $module::EXPLANATION,)*)* }
            }

            /// The rule's level where no option sets one.
            #[doc(hidden)]
            pub const fn default_level(self) -> Level {
                match self { $($(Self::$variant)|* => Level::$level,)* }
            }

            fn check(self, fact: Fact<'_>, findings: &mut Findings<'_>) {
                match self { $($(Self::$variant => $module::check(fact, findings),)*)* }
            }
        }
    };
}

rules! {
    Forbid {
        NoSkills = "no-skills" in no_skills,
        Unreadable = "unreadable" in unreadable,
        InvalidEncoding = "invalid-encoding" in invalid_encoding,
        MissingFrontmatter = "missing-frontmatter" in missing_frontmatter,
        InvalidYaml = "invalid-yaml" in invalid_yaml,
        MissingField = "missing-field" in missing_field,
        FieldType = "field-type" in field_type,
        DuplicateName = "duplicate-name" in duplicate_name,
        InvalidOption = "invalid-option" in invalid_option,
        InvalidManifest = "invalid-manifest" in invalid_manifest,
        TooLarge = "too-large" in too_large,
    }
    Deny {
        NameFormat = "name-format" in name_format,
        NameMismatch = "name-mismatch" in name_mismatch,
        DescriptionLength = "description-length" in description_length,
        CompatibilityLength = "compatibility-length" in compatibility_length,
        InvalidGovernance = "invalid-governance" in invalid_governance,
        InvalidChecklist = "invalid-checklist" in invalid_checklist,
        BrokenLink = "broken-link" in broken_link,
        SymlinkEscape = "symlink-escape" in symlink_escape,
        BrokenSymlink = "broken-symlink" in broken_symlink,
        SecretFile = "secret-file" in secret_file,
        UnknownTool = "unknown-tool" in unknown_tool,
        UnknownGuardrail = "unknown-guardrail" in unknown_guardrail,
        UnusedGuardrail = "unused-guardrail" in unused_guardrail,
        MissingSkill = "missing-skill" in missing_skill,
        LockMismatch = "lock-mismatch" in lock_mismatch,
        LockedCopy = "locked-copy" in locked_copy,
        LikelySecret = "likely-secret" in likely_secret,
        LfsPointer = "lfs-pointer" in lfs_pointer,
        ConflictMarker = "conflict-marker" in conflict_marker,
        HiddenText = "hidden-text" in hidden_text,
        TruncatedDescription = "truncated-description" in truncated_description,
        MisspelledField = "misspelled-field" in misspelled_field,
        UnreadSkill = "unread-skill" in unread_skill,
        InvocationMismatch = "invocation-mismatch" in invocation_mismatch,
        IgnoredFile = "ignored-file" in ignored_file,
    }
    Warn {
        UnsupportedFeature = "unsupported-feature" in unsupported_feature,
        UngrantedNeed = "ungranted-need" in ungranted_need,
        SkillFileCase = "skill-file-case" in skill_file_case,
        MissingSkillFile = "missing-skill-file" in missing_skill_file,
        LinkOutsideSkill = "link-outside-skill" in link_outside_skill,
        NestedSkill = "nested-skill" in nested_skill,
        CrlfScript = "crlf-script" in crlf_script,
        NotPackaged = "not-packaged" in not_packaged,
        UntrackedDirectory = "untracked-directory" in untracked_directory,
        MentionedFileMissing = "mentioned-file-missing" in mentioned_file_missing,
        UnclosedFence = "unclosed-fence" in unclosed_fence,
        SecondFrontmatter = "second-frontmatter" in second_frontmatter,
        NonPortablePath = "non-portable-path" in non_portable_path,
        InvalidText = "invalid-text" in invalid_text,
        HardCodedPath = "hard-coded-path" in hard_coded_path,
        UnusedManifest = "unused-manifest" in unused_manifest,
        UnusedOption = "unused-option" in unused_option,
        Repaired = "repaired" in repaired,
    }
    Allow {
        NonPortableField = "non-portable-field" in non_portable_field,
        LongInstructions = "long-instructions" in long_instructions,
        BrokenResourceLink = "broken-resource-link" in broken_resource_link,
        DuplicateDescription = "duplicate-description" in duplicate_description,
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Rule {
    type Err = UnknownRule;

    fn from_str(name: &str) -> Result<Self, UnknownRule> {
        Self::ALL.iter().copied().find(|rule| rule.name() == name).ok_or_else(|| UnknownRule {
            name: name.to_owned(),
            likely: suggest::likely(name, Self::ALL.iter().map(|rule| rule.name())),
        })
    }
}

/// The error of parsing a name that no [`Rule`] has.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnknownRule {
    name: String,
    likely: Option<&'static str>,
}

impl fmt::Display for UnknownRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no rule `{}`", self.name.escape_debug())?;
        self.likely.map_or(Ok(()), |likely| write!(f, "; did you mean `{likely}`?"))
    }
}

impl Error for UnknownRule {}
