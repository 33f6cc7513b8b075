//! Lenient reading: makes the repairs of `--fix` in memory, while every place still refers to the saved file.

use std::ops::Range;

use crate::loader::parse::{Document, Fix};
use crate::loader::rules::{Fact, Finding};

/// A backstop, far above what the few known keys of one file can need.
const MOST_REPAIRS: usize = 64;

/// Calls `read` on the `saved` text and applies one fix, again and again until no finding has a fix.
///
/// Gives the last result, with a finding for each repair before the others.
pub(crate) fn read(
    saved: &str,
    mut read: impl FnMut(&str) -> (Option<Document>, Vec<Finding>),
) -> (Option<Document>, Vec<Finding>) {
    let (mut text, mut edits, mut repairs) = (saved.to_owned(), Vec::new(), Vec::new());
    loop {
        let (document, findings) = read(&text);
        let next = findings.iter().filter(|_| edits.len() < MOST_REPAIRS).find_map(|finding| {
            let fix = finding.fix.as_ref()?;
            Some((finding, fix, fix.apply(&text)?))
        });
        let Some((finding, fix, repaired)) = next else {
            repairs.extend(findings.into_iter().map(|finding| restore_line(finding, &edits)));
            return (document.map(|document| restore_spans(document, &edits)), repairs);
        };
        repairs.extend(Fact::Repaired(&restore_line(finding.clone(), &edits)).check());
        edits.push(Edit::new(fix, &text, &repaired));
        text = repaired;
    }
}

/// How one repair moved the text that follows it.
struct Edit {
    /// The line that was rewritten, counted from 1.
    line: usize,
    added_lines: usize,
    /// The bytes at the start of the file that stayed as they were.
    kept: usize,
    old_length: usize,
    new_length: usize,
}

impl Edit {
    fn new(fix: &Fix, old: &str, new: &str) -> Self {
        Self {
            line: fix.lines_above + 1,
            added_lines: fix.repaired.matches('\n').count(),
            kept: old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count(),
            old_length: old.len(),
            new_length: new.len(),
        }
    }

    fn line_before(&self, line: usize) -> usize {
        if line <= self.line { line } else { line.saturating_sub(self.added_lines).max(self.line) }
    }

    fn offset_before(&self, offset: usize) -> usize {
        if offset <= self.kept {
            return offset;
        }
        (offset + self.old_length).saturating_sub(self.new_length).max(self.kept)
    }
}

fn restore_line(mut finding: Finding, edits: &[Edit]) -> Finding {
    // A finding that already has a path is about another file.
    if finding.place.path.is_none()
        && let Some(position) = &mut finding.place.position
    {
        position.line = edits.iter().rfold(position.line, |line, edit| edit.line_before(line));
    }
    finding
}

fn restore_spans(mut document: Document, edits: &[Edit]) -> Document {
    let restore = |offset| edits.iter().rfold(offset, |offset, edit| edit.offset_before(offset));
    let Document { body, name_span, mentions, .. } = &mut document;
    let mentions = mentions.tools.iter_mut().chain(&mut mentions.guardrails).map(|mention| &mut mention.span);
    for span in mentions.chain(name_span).chain([body]) {
        *span = Range { start: restore(span.start), end: restore(span.end) };
    }
    document
}
