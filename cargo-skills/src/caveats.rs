//! Tells, briefly and on stderr, which skills an answer lacks, and which of its skills `check` objects to.

use skills_format::{Diagnostic, Level, Rule, Severity};

use crate::{Outcome, output};

/// Reports what is an error, or would be by default, and what was repaired. The command fails only if an option is wrong or no skill
/// is left.
pub(crate) fn report(diagnostics: &[Diagnostic], skills_left: usize) -> Outcome {
    let mut outcome = if skills_left == 0 { Outcome::Errors } else { Outcome::Success };
    for diagnostic in diagnostics {
        let (rule, is_error) = (diagnostic.rule(), diagnostic.severity() == Severity::Error);
        let problem = format!("[{rule}] {}; {}", diagnostic.message(), diagnostic.help());
        match diagnostic.path() {
            _ if !is_error && rule.default_level() < Level::Deny && rule != Rule::Repaired => {}
            Some(path) if rule != Rule::NoSkills => {
                let line = diagnostic.line().map(|line| format!(":{line}")).unwrap_or_default();
                let lost = diagnostic.skill().filter(|_| is_error);
                let lost = lost.map(|skill| format!("left out `{skill}`: ")).unwrap_or_default();
                output::warning(&format!("{lost}{path}{line}: {problem}"));
            }
            _ => {
                output::error(&problem);
                outcome = Outcome::Errors;
            }
        }
    }
    outcome
}
