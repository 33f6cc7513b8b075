//! Tells, briefly and on stderr, why a command's answer lacks some skills.

use skills_format::{Diagnostic, Rule, Severity};

use crate::{Outcome, output};

/// Reports the errors among `diagnostics`. They fail the command only if an option is wrong or no skill is left.
pub(crate) fn report(diagnostics: &[Diagnostic], skills_left: usize) -> Outcome {
    let mut outcome = if skills_left == 0 { Outcome::Errors } else { Outcome::Success };
    for error in diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error) {
        let problem = format!("[{}] {}; {}", error.rule(), error.message(), error.help());
        match error.path() {
            Some(path) if error.rule() != Rule::NoSkills => {
                let line = error.line().map(|line| format!(":{line}")).unwrap_or_default();
                let skill = error.skill().map(|skill| format!("left out `{skill}`: ")).unwrap_or_default();
                output::warning(&format!("{skill}{path}{line}: {problem}"));
            }
            _ => {
                output::error(&problem);
                outcome = Outcome::Errors;
            }
        }
    }
    outcome
}
