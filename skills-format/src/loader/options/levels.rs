//! The `allow`, `warn` and `deny` options.

use super::Options;
use crate::loader::diagnostic::{Diagnostic, FrontEnd};
use crate::loader::finding::Finding;
use crate::loader::rule::{Rule, UnknownRule};
use crate::loader::rules::invalid_option;
use crate::name;

/// What becomes of a rule's findings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// They are not reported.
    Allow,
    /// They are warnings.
    Warn,
    /// They are errors.
    Deny,
    /// They are errors, whatever the options say.
    Forbid,
}

impl Level {
    /// The level as the manual words it.
    pub const fn describe(self) -> &'static str {
        match self {
            Self::Allow => "off",
            Self::Warn => "warning",
            Self::Deny => "error",
            Self::Forbid => "always an error",
        }
    }
}

/// The level of each rule for each skill.
#[derive(Debug)]
pub(crate) struct Levels {
    settings: Vec<Setting>,
    is_untrusted: bool,
}

#[derive(Debug)]
struct Setting {
    rule: Rule,
    skill: Option<String>,
    level: Level,
}

impl Levels {
    /// Keeps the settings that are valid, and gives a finding for each of the others.
    pub(crate) fn new(options: &Options) -> (Self, Vec<Finding>) {
        let (mut settings, mut problems) = (Vec::new(), Vec::new());
        for (level, text) in &options.levels {
            match Setting::parse(*level, text) {
                Ok(setting) => settings.push(setting),
                Err(problem) => problems.push(problem),
            }
        }
        (Self { settings, is_untrusted: options.provenance.is_untrusted }, problems)
    }

    /// Whether any setting is for `rule`.
    pub(crate) fn is_set(&self, rule: Rule) -> bool {
        self.settings.iter().any(|setting| setting.rule == rule)
    }

    /// The rule and the skill of each `rule@skill`.
    pub(crate) fn for_one_skill(&self) -> impl Iterator<Item = (Rule, &str)> {
        self.settings.iter().filter_map(|setting| Some((setting.rule, setting.skill.as_deref()?)))
    }

    /// The level of `rule` for the skill that goes by `names`.
    ///
    /// A setting for that skill beats one for all, and otherwise the stricter wins, so order never matters.
    pub(crate) fn of(&self, rule: Rule, names: [Option<&str>; 2]) -> Level {
        let is_named = |skill: &String| names.iter().flatten().any(|name| name::normalized(name) == *skill);
        let default = match rule {
            Rule::SymlinkEscape if self.is_untrusted => return Level::Forbid,
            Rule::HiddenText if self.is_untrusted => Level::Deny,
            // A runtime leaves such a skill out, and goes on.
            Rule::UnknownGuardrail if self.is_untrusted => Level::Warn,
            _ => rule.default_level(),
        };
        self.settings
            .iter()
            .filter(|setting| setting.rule == rule && setting.skill.as_ref().is_none_or(is_named))
            .max_by_key(|setting| (setting.skill.is_some(), setting.level))
            .map_or(default, |setting| setting.level)
    }

    /// Those of `findings` that are reported, for a tree whose root is shown as `root`.
    pub(crate) fn diagnose(
        &self,
        findings: Vec<Finding>,
        root: &str,
        front_end: FrontEnd,
    ) -> Vec<Diagnostic> {
        let diagnose = |finding: Finding| {
            let level = self.of(finding.rule, finding.names());
            (level > Level::Allow).then(|| Diagnostic::new(finding, level, root, front_end))
        };
        findings.into_iter().filter_map(diagnose).collect()
    }
}

impl Setting {
    fn parse(level: Level, text: &str) -> Result<Self, Finding> {
        let (name, skill) = match text.split_once('@') {
            Some((name, skill)) => (name.trim(), Some(skill.trim())),
            None => (text.trim(), None),
        };
        let rule: Rule =
            name.parse().map_err(|UnknownRule { likely, .. }| invalid_option::unknown_rule(name, likely))?;
        if skill == Some("") {
            return Err(invalid_option::empty_skill(text));
        }
        if rule.default_level() == Level::Forbid && level < Level::Deny {
            return Err(invalid_option::cannot_lower(rule));
        }
        Ok(Self { rule, skill: skill.map(|skill| name::normalized(skill).into_owned()), level })
    }
}
