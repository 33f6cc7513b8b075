//! The parts of a diagnostic's help that name options, which the macro and the command line spell differently.

use super::{Diagnostic, printable};
use crate::loader::options::Level;
use crate::loader::rule::Rule;

const ACCEPT: &str = ", or accept it with ";

impl Diagnostic {
    /// Ends the help with the macro's option that would allow this.
    pub(crate) fn offer_waiver(&mut self) {
        if let Some(waiver) = self.waiver() {
            self.0.help = format!("{}{ACCEPT}allow = [{waiver:?}]", self.help());
        }
    }

    fn waiver(&self) -> Option<String> {
        let rule = self.rule();
        let waiver = || self.skill().map_or_else(|| rule.to_string(), |skill| format!("{rule}@{skill}"));
        (rule.default_level() != Level::Forbid).then(waiver)
    }
}

/// Rewords the help of `diagnostic` to name the command line's flags in place of the macro's options.
pub fn advise_flags(diagnostic: &mut Diagnostic) {
    let mut help = diagnostic.help().to_owned();
    if let Some(waiver) = diagnostic.waiver()
        && let Some(advice) = help.strip_suffix(&format!("allow = [{waiver:?}]"))
    {
        help = format!("{advice}`--allow {}`", shell_word(&printable(&waiver)));
    }
    // The help of the other rules may quote the skill, whose words must stay as they are.
    if matches!(
        diagnostic.rule(),
        Rule::NoSkills
            | Rule::Unreadable
            | Rule::DuplicateName
            | Rule::InvalidOption
            | Rule::TooLarge
            | Rule::SecretFile
    ) {
        help = help.replace("`include`", "`--include`").replace("`exclude`", "`--exclude`").replace(
            "the macro's is relative to the crate's `Cargo.toml`",
            "it starts at the current folder",
        );
    }
    diagnostic.0.help = help;
}

/// Advice gets pasted into a shell, and a skill's name can be anything.
fn shell_word(text: &str) -> String {
    if text.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | '@')) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
