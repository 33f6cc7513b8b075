//! Messages and help that two rules have in common.

use super::{Findings, Phrase, code};
use crate::limits::FINDINGS;
use crate::loader::parse::{Header, Mention, repairs};
use crate::{name, suggest};

pub(crate) const PULL_LFS: &str = "install Git LFS and run `git lfs pull`";

/// Reports the name, if there is one. `flaw` ends a sentence about it.
pub(crate) fn report_name(header: &Header<'_>, flaw: &str, findings: &mut Findings<'_>) {
    let Some(span) = &header.document.name_span else { return };
    let (name, folder_name) = (&header.document.fields.name, &header.skill.name);
    let fix = repairs::name(header.source, span, name, folder_name);
    findings.add_with_fix(span, format!("the name {} {flaw}", code(name)), name_help(name, folder_name), fix);
}

/// One change that satisfies both rules on names, so that mending one does not break the other.
fn name_help(name: &str, folder_name: &str) -> String {
    if name::flaw(folder_name).is_none() {
        format!("write `name: {folder_name}`")
    } else if name::flaw(name).is_none() {
        format!("rename the folder to {}", code(name))
    } else if let Some(valid) = name::repaired(name) {
        format!("call the skill and its folder {}", code(&valid))
    } else {
        "name the skill and its folder with up to 64 lowercase letters, digits and single inner hyphens"
            .to_owned()
    }
}

/// Reports each of `mentions` that is not `known`. `noun` is "tool" or "guardrail".
pub(crate) fn report_unknown(
    noun: &str,
    mentions: &[Mention],
    known: &[String],
    findings: &mut Findings<'_>,
) {
    for Mention { name, span } in
        mentions.iter().filter(|mention| !known.contains(&mention.name)).take(FINDINGS)
    {
        findings.add_at(span, format!("there is no {noun} {}", code(name)), unknown_help(noun, name, known));
    }
}

fn unknown_help(noun: &str, name: &str, known: &[String]) -> Phrase {
    let known = || known.iter().map(String::as_str);
    let add = Phrase::from("add it to the option ").option(&format!("{noun}s"));
    match (suggest::likely(name, known()), suggest::nearest(name, known(), 1).first()) {
        (Some(likely), _) => format!("write {}", code(likely)).into(),
        (None, Some(nearest)) => add.text(format!(" (the nearest there is {})", code(nearest))),
        (None, None) => add,
    }
}
