//! Reports the diagnostics that a command other than `check` meets, on stderr.

use anyhow::{Result, ensure};
use skills_format::{Diagnostic, Level, Rule, Severity};

use crate::{Rejected, output};

pub(crate) fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity() == Severity::Error
}

/// The rule, the message and the help on one line.
pub(crate) fn in_brief(diagnostic: &Diagnostic) -> String {
    format!("[{}] {}; {}", diagnostic.rule(), diagnostic.message(), diagnostic.help())
}

/// For a command that takes all of the skills or none. Shows each diagnostic in full, and fails if any is an error.
pub(crate) fn refuse_errors(diagnostics: &[Diagnostic]) -> Result<()> {
    diagnostics.iter().for_each(output::diagnostic);
    ensure!(!diagnostics.iter().any(is_error), Rejected::SILENT);
    Ok(())
}

/// For a command that goes on with the skills that are left. Gives a line to each repair, and to each diagnostic that
/// is an error or would be by default. Fails only if an option is wrong or no skill is left.
pub(crate) fn report(diagnostics: &[Diagnostic], skills_left: usize) -> Result<()> {
    let mut has_failed = skills_left == 0;
    for diagnostic in diagnostics {
        let (rule, is_error) = (diagnostic.rule(), is_error(diagnostic));
        let problem = in_brief(diagnostic);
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
                has_failed = true;
            }
        }
    }
    ensure!(!has_failed, Rejected::SILENT);
    Ok(())
}
