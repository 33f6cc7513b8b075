//! The `allow`, `warn` and `deny` options.

use super::Finding;
use crate::loader::options::{Level, Options};
use crate::loader::rules::{Rule, UnknownRule};
use crate::name;

/// The level of each rule for each skill.
#[derive(Debug)]
pub(crate) struct Levels {
    settings: Vec<Setting>,
    is_untrusted: bool,
}

/// One `rule` or `rule@skill`, and the level that it is given.
#[derive(Debug)]
pub(crate) struct Setting {
    rule: Rule,
    skill: Option<String>,
    level: Level,
}

/// Why a text is no [`Setting`].
pub(crate) enum BadSetting {
    UnknownRule(UnknownRule),
    /// It ends at its `@`.
    NoSkill,
    /// It lowers this rule, which is always an error.
    Lowers(Rule),
}

impl Levels {
    /// Takes the settings that are valid. A rule reports the others.
    pub(crate) fn new(options: &Options) -> Self {
        let settings = options.levels.iter().filter_map(|(level, text)| Setting::parse(*level, text).ok());
        Self { settings: settings.collect(), is_untrusted: options.provenance.is_untrusted }
    }

    /// The rules that are worth running: all but those that are off by default and have no setting.
    pub(crate) fn active_rules(&self) -> Vec<Rule> {
        Rule::ALL
            .iter()
            .copied()
            .filter(|&rule| rule.default_level() > Level::Allow || self.is_set(rule))
            .collect()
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

    pub(crate) fn of_finding(&self, finding: &Finding) -> Level {
        self.of(finding.rule, finding.names())
    }
}

impl Setting {
    pub(crate) fn parse(level: Level, text: &str) -> Result<Self, BadSetting> {
        let (name, skill) = match text.split_once('@') {
            Some((name, skill)) => (name.trim(), Some(skill.trim())),
            None => (text.trim(), None),
        };
        let rule: Rule = name.parse().map_err(BadSetting::UnknownRule)?;
        if skill == Some("") {
            return Err(BadSetting::NoSkill);
        }
        if rule.default_level() == Level::Forbid && level < Level::Deny {
            return Err(BadSetting::Lowers(rule));
        }
        Ok(Self { rule, skill: skill.map(|skill| name::normalized(skill).into_owned()), level })
    }
}
