//! How each front end words the parts of a finding that name its options.

use super::printable;
use crate::loader::options::{FrontEnd, Level};
use crate::loader::rules::{Finding, Part, Phrase, code};
use crate::path;

impl FrontEnd {
    /// `phrase` as one printable line, for a tree whose root is shown as `root`.
    pub(super) fn word(self, phrase: &Phrase, root: &str) -> String {
        let words = phrase.0.iter().map(|part| match part {
            Part::Text(text) => text.clone(),
            Part::Path(path) => code(&path::join(root, path)),
            Part::Option(name) => self.option(name),
            Part::RootBase => self.root_base().to_owned(),
        });
        printable(&words.collect::<String>())
    }

    /// The finding's help, and then how to allow it, if that can be done.
    pub(super) fn help(self, finding: &Finding, level: Level, root: &str) -> String {
        let (rule, help) = (finding.rule, self.word(&finding.help, root));
        if level == Level::Forbid || rule.default_level() == Level::Forbid {
            return help;
        }
        let name = finding.name.as_ref().or(finding.folder_name.as_ref());
        let setting = name.map_or_else(|| rule.to_string(), |name| format!("{rule}@{name}"));
        format!("{help}, or accept it with {}", self.allow(&[setting]))
    }

    fn option(self, name: &str) -> String {
        match self {
            Self::Macro => format!("`{name}`"),
            Self::Loader => format!("`Loader::{name}`"),
            Self::CommandLine => format!("`--{name}`"),
            Self::Manifest if matches!(name, "tools" | "guardrails") => format!("`{name}` in the program"),
            Self::Manifest => format!("the source's `{name}`"),
        }
    }

    /// How to turn off each `rule@skill` of `settings`.
    pub fn allow(self, settings: &[String]) -> String {
        let each = |word: fn(&String) -> String| settings.iter().map(word).collect::<Vec<_>>();
        match self {
            Self::Macro => format!("allow = {settings:?}"),
            Self::Loader => format!("`{}`", each(|setting| format!(".allow({setting:?})")).concat()),
            Self::CommandLine => {
                let flags = each(|setting| format!("--allow {}", shell_word(&printable(setting))));
                format!("`{}`", flags.join(" "))
            }
            Self::Manifest => format!("`allow = {settings:?}` for its source in the manifest"),
        }
    }

    fn root_base(self) -> &'static str {
        match self {
            Self::Macro => "the macro's is relative to the crate's `Cargo.toml`",
            Self::Loader | Self::CommandLine => "it starts at the current folder",
            Self::Manifest => "it starts at the manifest's folder",
        }
    }
}

/// Quotes `text` for a shell, since advice gets pasted into one and a skill's name can be anything.
fn shell_word(text: &str) -> String {
    if text.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | '@')) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
