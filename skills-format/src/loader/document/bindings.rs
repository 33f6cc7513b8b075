//! Checks that the tools and guardrails which a skill names exist.

use std::ops::Range;

use super::lists::{self, Entry, Separator};
use super::node::Node;
use super::{Findings, governance};
use crate::loader::diagnostic::code;
use crate::loader::options::Options;
use crate::loader::rule::Rule;
use crate::{record, suggest};

/// The names that an option says exist.
struct Known<'a> {
    rule: Rule,
    noun: &'a str,
    names: &'a [String],
    /// The name that an entry stands for.
    name_of: fn(&str) -> &str,
}

pub(super) fn check(root: &Node, frontmatter_end: usize, options: &Options, findings: &mut Findings<'_>) {
    if let Some(names) = &options.tools
        && let Some(list) = root.get("allowed-tools")
    {
        let known = Known { rule: Rule::UnknownTool, noun: "tool", names, name_of: record::tool_name };
        known.check(list, frontmatter_end, findings);
    }
    if let Some(names) = &options.guardrails
        && let Some((.., list)) = governance::settings(root).find(|(name, ..)| name == "guardrails")
    {
        let known = Known { rule: Rule::UnknownGuardrail, noun: "guardrail", names, name_of: str::trim };
        known.check(list, frontmatter_end, findings);
    }
}

impl Known<'_> {
    fn check(&self, list: &Node, frontmatter_end: usize, findings: &mut Findings<'_>) {
        let source = &findings.source[..frontmatter_end];
        // A list of the wrong shape was reported when its field was read.
        let entries = lists::entries(list, Separator::CommaOrSpace).unwrap_or_default();
        for entries in entries.chunk_by(|a, b| a.node.span == b.node.span) {
            let mut from = entries[0].node.span.start;
            for Entry { text, node } in entries {
                // The stray `(x)` of `Bash (x)` has no name.
                let name = Some((self.name_of)(text)).filter(|name| !name.is_empty()).unwrap_or(text);
                let span = find_word(source, from, name.lines().next().unwrap_or(name));
                from = span.as_ref().map_or(from, |span| end_of_entry(source, span, text));
                if !self.names.iter().any(|known| known == name) {
                    let message = format!("there is no {} {}", self.noun, code(name));
                    findings.add(self.rule, span.as_ref().unwrap_or(&node.span), message, self.help(name));
                }
            }
        }
    }

    fn help(&self, name: &str) -> String {
        let names = || self.names.iter().map(String::as_str);
        let add = format!("add it to the option `{}s`", self.noun);
        match (suggest::likely(name, names()), suggest::nearest(name, names(), 1).first()) {
            (Some(likely), _) => format!("write {}", code(likely)),
            (None, Some(nearest)) => format!("{add} (the nearest there is {})", code(nearest)),
            (None, None) => add,
        }
    }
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
