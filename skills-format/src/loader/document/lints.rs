//! The rules on the values of well-formed fields.

use std::ops::Range;

use super::node::Node;
use super::{Document, Findings, checklist, fixes};
use crate::limits::INSTRUCTION_LINES;
use crate::loader::finding::{code, line_around};
use crate::loader::rule::Rule;
use crate::name;
use crate::validate::{self, Flaw, TooLong};

/// Reports each flaw of the fields where it is written, and a name that differs from its folder's.
pub(super) fn check(document: &Document, root: &Node, findings: &mut Findings<'_>) {
    let fields = &document.fields;
    for flaw in validate::flaws(fields) {
        match flaw {
            Flaw::Name(flaw) => report_name(Rule::NameFormat, &flaw, document, findings),
            Flaw::Description(flaw) => {
                report_length(Rule::DescriptionLength, "description", flaw, root, findings);
            }
            Flaw::Compatibility(flaw) => {
                report_length(Rule::CompatibilityLength, "compatibility", flaw, root, findings);
            }
            Flaw::RepeatedId(index) => {
                let span = root.get("checklist").and_then(|list| checklist::span_of(list, index));
                let message = format!("two checklist items have the id {}", code(&fields.checklist[index].0));
                let help = "give each item an `id` of its own";
                findings.add(Rule::InvalidChecklist, span.unwrap_or(&root.span), message, help);
            }
        }
    }
    if name::normalized(&fields.name) != name::normalized(findings.folder_name) {
        let flaw = format!("differs from its folder {}", code(findings.folder_name));
        report_name(Rule::NameMismatch, &flaw, document, findings);
    }
}

fn report_name(rule: Rule, flaw: &str, document: &Document, findings: &mut Findings<'_>) {
    // A name that is missing has been reported as that.
    let Some(span) = &document.name_span else { return };
    let (name, folder_name) = (&document.fields.name, findings.folder_name);
    let fix = fixes::name(findings.source, span, name, folder_name);
    let message = format!("the name {} {flaw}", code(name));
    findings.add_with_fix(rule, span, &message, &naming_help(name, folder_name), fix);
}

fn report_length(rule: Rule, key: &str, flaw: TooLong, root: &Node, findings: &mut Findings<'_>) {
    let span = &root.get(key).unwrap_or(root).span;
    findings.add(rule, span, format!("`{key}` {flaw}"), "move the detail into the instructions");
}

/// One change that satisfies both rules on names, so that mending one does not break the other.
fn naming_help(name: &str, folder_name: &str) -> String {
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

/// Looks in the source for words of an unquoted description that YAML took for something else.
pub(super) fn check_description_is_whole(root: &Node, frontmatter_end: usize, findings: &mut Findings<'_>) {
    let Some((key, _)) = root.entry("description") else { return };
    let next_key = root.entries().iter().map(|(key, _)| key.span.start).find(|&start| start > key.span.start);
    let end = next_key.unwrap_or(frontmatter_end);
    let Some((_, written)) = findings.source.get(key.span.end..end).and_then(|rest| rest.split_once(':'))
    else {
        return;
    };
    // The scalar starts after any lines of comment, but a `#` on the key's own line may be its first word.
    let mut value = written.trim_start();
    while value.starts_with("# ") {
        value = value.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
    }
    if value.starts_with(['"', '\'', '|', '>', '[', '{', '&', '*']) || value.starts_with("!!") {
        return;
    }

    let start = end - value.len();
    let (offset, message) = if value.starts_with('!') {
        (0, "`!` starts a YAML tag, so the description loses its first word")
    } else if let Some(offset) = comment_in(value) {
        (offset, "` #` starts a YAML comment, so the description ends here")
    } else {
        return;
    };
    let span = start + offset..line_around(findings.source, start + offset).end;
    findings.add(Rule::TruncatedDescription, &span, message, "put the description in double quotes");
}

/// Where a comment starts in a plain scalar. A comment on a line of its own was meant as one.
fn comment_in(value: &str) -> Option<usize> {
    let is_comment = |&(offset, _): &(usize, &str)| value[..offset].ends_with([' ', '\t', '\n']);
    let (offset, _) = value.match_indices('#').find(is_comment)?;
    let before = &value[line_around(value, offset).start..offset];
    let is_hashtag = !before.is_empty() && value[offset + 1..].starts_with(char::is_alphanumeric);
    (is_hashtag || !before.trim().is_empty()).then_some(offset)
}

pub(super) fn check_length(body: &Range<usize>, findings: &mut Findings<'_>) {
    let text = &findings.source[body.clone()];
    if let Some((offset, _)) = text.match_indices('\n').nth(INSTRUCTION_LINES - 1) {
        let lines = text.lines().count();
        let message = format!("the instructions have {lines} lines, over the advised {INSTRUCTION_LINES}");
        let span = line_around(findings.source, body.start + offset + 1);
        findings.add(
            Rule::LongInstructions,
            &span,
            message,
            "move the detail into files under `references/`",
        );
    }
}
