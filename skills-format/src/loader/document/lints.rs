//! The rules on the values of well-formed fields.

use std::ops::Range;

use super::node::Node;
use super::{Document, Findings, fixes};
use crate::limits::{COMPATIBILITY_CHARS, DESCRIPTION_CHARS, INSTRUCTION_LINES};
use crate::loader::finding::{code, line_around};
use crate::loader::rule::Rule;
use crate::name;

/// Checks the name and the lengths.
pub(super) fn check(document: &Document, root: &Node, findings: &mut Findings<'_>) {
    if let Some(span) = &document.name_span {
        check_name(&document.fields.name, span, findings);
    }
    for (key, limit, rule) in [
        ("description", DESCRIPTION_CHARS, Rule::DescriptionLength),
        ("compatibility", COMPATIBILITY_CHARS, Rule::CompatibilityLength),
    ] {
        let Some(node) = root.get(key) else { continue };
        let length = node.text().map_or(0, |text| text.chars().count());
        if length > limit {
            let message = format!("`{key}` has {length} characters, over the limit of {limit}");
            findings.add(rule, &node.span, message, "move the detail into the instructions");
        }
    }
}

fn check_name(name: &str, span: &Range<usize>, findings: &mut Findings<'_>) {
    let folder_name = findings.folder_name;
    let mut report = |rule, message: String| {
        let fix = fixes::name(findings.source, span, name, folder_name);
        findings.add_with_fix(rule, span, &message, &naming_help(name, folder_name), fix);
    };
    if let Some(flaw) = name::flaw(name) {
        report(Rule::NameFormat, format!("the name {} {flaw}", code(name)));
    }
    if name::normalized(name) != name::normalized(folder_name) {
        let message = format!("the name {} differs from its folder {}", code(name), code(folder_name));
        report(Rule::NameMismatch, message);
    }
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
