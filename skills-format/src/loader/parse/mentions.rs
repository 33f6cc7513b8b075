//! Finds where a skill names its tools, guardrails and needs, for a later check that they exist.

use std::ops::Range;

use super::lists::{self, Separator};
use super::{Node, governance, requires};
use crate::fields::tool_name;

/// The tools, guardrails and needs that a skill names.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Mentions {
    /// From `allowed-tools`: `Bash` for `Bash(git add:*)`.
    pub(crate) tools: Vec<Mention>,
    /// From governance.
    pub(crate) guardrails: Vec<Mention>,
    /// The skills, hosts and variables that it requires.
    pub(crate) needs: Vec<Mention>,
}

/// A name in the frontmatter or in a manifest, and where it is written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Mention {
    pub(crate) name: String,
    pub(crate) span: Range<usize>,
}

/// `source` is the file up to the end of its frontmatter.
pub(super) fn read(root: &Node, source: &str) -> Mentions {
    let guardrails = governance::setting(root, governance::GUARDRAILS);
    Mentions {
        tools: root.get("allowed-tools").map(|list| locate(list, source, tool_name)).unwrap_or_default(),
        guardrails: guardrails.map(|list| locate(list, source, str::trim)).unwrap_or_default(),
        needs: requires::mentions(root),
    }
}

fn locate(list: &Node, source: &str, name_of: fn(&str) -> &str) -> Vec<Mention> {
    let mut mentions = Vec::new();
    // A list of the wrong shape has its own finding.
    let entries = lists::entries(list, Separator::CommaOrSpace).unwrap_or_default();
    for entries in entries.chunk_by(|a, b| a.span == b.span) {
        let mut from = entries[0].span.start;
        for Mention { name: text, span: scalar } in entries {
            // The stray `(x)` of `Bash (x)` has no name.
            let name = Some(name_of(text)).filter(|name| !name.is_empty()).unwrap_or(text);
            let span = find_word(source, from, name.lines().next().unwrap_or(name));
            from = span.as_ref().map_or(from, |span| end_of_entry(source, span, text));
            mentions.push(Mention { name: name.to_owned(), span: span.unwrap_or_else(|| scalar.clone()) });
        }
    }
    mentions
}

/// Where the entry that starts with `word` ends, so that `Bash(git add)` is not taken for a later `git`.
fn end_of_entry(source: &str, word: &Range<usize>, entry: &str) -> usize {
    let parentheses = source[word.start..].match_indices(')').take(entry.matches(')').count());
    parentheses.last().map_or(word.end, |(offset, _)| word.start + offset + 1)
}

/// Where `word` next stands on its own, outside comments. The parser gives no places inside a scalar.
fn find_word(source: &str, from: usize, word: &str) -> Option<Range<usize>> {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
    let mut spans =
        source[from..].match_indices(word).map(|(offset, _)| from + offset..from + offset + word.len());
    spans.find(|span| {
        let before = source[from..span.start].rsplit('\n').next().unwrap_or_default();
        !source[..span.start].ends_with(is_in_word)
            && !source[span.end..].starts_with(is_in_word)
            && !before.contains(" #")
    })
}
