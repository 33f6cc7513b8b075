//! The registry of rules. Each is explained once, in `rules/<name>.md`.

use std::error::Error;
use std::fmt;
use std::str::FromStr;

use super::options::Level;
use crate::suggest;

macro_rules! rules {
    ($($level:ident { $($variant:ident = $name:literal,)* })*) => {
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
                match self { $($(Self::$variant => include_str!(concat!("../../rules/", $name, ".md")),)*)* }
            }

            /// The rule's level where no option sets one.
            #[doc(hidden)]
            pub const fn default_level(self) -> Level {
                match self { $($(Self::$variant)|* => Level::$level,)* }
            }
        }
    };
}

rules! {
    Forbid {
        NoSkills = "no-skills",
        Unreadable = "unreadable",
        InvalidEncoding = "invalid-encoding",
        MissingFrontmatter = "missing-frontmatter",
        InvalidYaml = "invalid-yaml",
        MissingField = "missing-field",
        FieldType = "field-type",
        DuplicateName = "duplicate-name",
        InvalidOption = "invalid-option",
        TooLarge = "too-large",
    }
    Deny {
        NameFormat = "name-format",
        NameMismatch = "name-mismatch",
        DescriptionLength = "description-length",
        CompatibilityLength = "compatibility-length",
        InvalidGovernance = "invalid-governance",
        InvalidChecklist = "invalid-checklist",
        BrokenLink = "broken-link",
        SymlinkEscape = "symlink-escape",
        BrokenSymlink = "broken-symlink",
        SecretFile = "secret-file",
        UnknownTool = "unknown-tool",
        UnknownGuardrail = "unknown-guardrail",
    }
    Warn {
        MisspelledField = "misspelled-field",
        TruncatedDescription = "truncated-description",
        SkillFileCase = "skill-file-case",
        MissingSkillFile = "missing-skill-file",
        LinkOutsideSkill = "link-outside-skill",
        NestedSkill = "nested-skill",
        CrlfScript = "crlf-script",
        NotPackaged = "not-packaged",
        UntrackedDirectory = "untracked-directory",
    }
    Allow {
        NonPortableField = "non-portable-field",
        LongInstructions = "long-instructions",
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
    pub(crate) likely: Option<&'static str>,
}

impl fmt::Display for UnknownRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no rule `{}`", self.name.escape_debug())?;
        self.likely.map_or(Ok(()), |likely| write!(f, "; did you mean `{likely}`?"))
    }
}

impl Error for UnknownRule {}
