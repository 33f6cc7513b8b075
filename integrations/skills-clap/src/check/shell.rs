//! Parses one shell statement, and collects the commands in it.

use rable::{Node, NodeKind};

use super::snippet::{Char, text};
use super::word::Word;

pub(super) enum Parsed {
    /// The words of each command, those in substitutions included.
    Complete(Vec<Vec<Word>>),
    /// It goes on in the next line: it ends in a backslash or an operator, or within a here-document.
    Continued(Vec<Vec<Word>>),
    /// More lines could make it valid.
    Unfinished,
    Invalid,
}

/// Added as a last line. It is a command of its own only if the statement before it has ended.
const SENTINEL: &str = "*";

pub(super) fn parse(source: &[Char]) -> Parsed {
    let text = text(source);
    let text = text.strip_suffix('\n').unwrap_or(&text);
    match rable::parse(&format!("{text}\n{SENTINEL}\n"), false) {
        Ok(nodes) => {
            let mut collector = Collector { source, commands: Vec::new(), cursor: None };
            collector.visit_all(&nodes);
            if nodes.last().is_some_and(|last| last.span.start > text.chars().count()) {
                Parsed::Complete(collector.commands)
            } else {
                Parsed::Continued(collector.commands)
            }
        }
        Err(error) if error.line() > text.split('\n').count() => Parsed::Unfinished,
        Err(_) => Parsed::Invalid,
    }
}

struct Collector<'a> {
    source: &'a [Char],
    commands: Vec<Vec<Word>>,
    /// Inside a substitution, the index after the last word that was found there.
    cursor: Option<usize>,
}

impl Collector<'_> {
    fn visit_all<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) {
        nodes.into_iter().for_each(|node| self.visit(node));
    }

    fn visit(&mut self, node: &Node) {
        let redirects: &[Node] = match &node.kind {
            NodeKind::Command { assignments, words, redirects } => {
                self.visit_all(assignments);
                let words = words.iter().filter_map(|word| self.word(word)).collect();
                self.commands.push(words);
                redirects
            }
            NodeKind::If { condition, then_body, else_body, redirects } => {
                self.visit_all([&**condition, then_body].into_iter().chain(else_body.as_deref()));
                redirects
            }
            NodeKind::While { condition, body, redirects }
            | NodeKind::Until { condition, body, redirects } => {
                self.visit_all([&**condition, body]);
                redirects
            }
            NodeKind::For { words, body, redirects, .. }
            | NodeKind::Select { words, body, redirects, .. } => {
                self.visit_all(words.iter().flatten().chain([&**body]));
                redirects
            }
            NodeKind::Case { word, patterns, redirects } => {
                self.visit_all(
                    [&**word].into_iter().chain(patterns.iter().filter_map(|arm| arm.body.as_ref())),
                );
                redirects
            }
            NodeKind::Subshell { body, redirects }
            | NodeKind::BraceGroup { body, redirects }
            | NodeKind::ForArith { body, redirects, .. } => {
                self.visit(body);
                redirects
            }
            NodeKind::Pipeline { commands, .. } => return self.visit_all(commands),
            NodeKind::List { items } => return self.visit_all(items.iter().map(|item| &item.command)),
            NodeKind::Function { body: inner, .. }
            | NodeKind::Negation { pipeline: inner }
            | NodeKind::Time { pipeline: inner, .. }
            | NodeKind::CommandSubstitution { command: inner, .. }
            | NodeKind::ProcessSubstitution { command: inner, .. } => return self.visit(inner),
            NodeKind::Word { .. } => return drop(self.word(node)),
            _ => return,
        };
        for redirect in redirects {
            if let NodeKind::Redirect { target, .. } = &redirect.kind {
                // The parser gives the target no position of its own.
                self.visit(&Node::new(target.kind.clone(), redirect.span.clone()));
            }
        }
    }

    /// Locates a word, and collects the commands that are substituted into it.
    fn word(&mut self, node: &Node) -> Option<Word> {
        let NodeKind::Word { value, parts, .. } = &node.kind else { return None };
        // The parser's positions start again in each substitution, so there a word is found by its text.
        let start = self.cursor.map_or(node.span.start, |from| self.find(value, from));
        let outer = self.cursor.replace(start);
        self.visit_all(parts);
        self.cursor = outer.map(|_| start + value.chars().count());
        Some(Word::new(value, self.source.get(start).or(self.source.last())?.offset))
    }

    fn find(&self, word: &str, from: usize) -> usize {
        let length = word.chars().count();
        let is_at =
            |&index: &usize| self.source[index..].iter().take(length).map(|char| char.value).eq(word.chars());
        (from..self.source.len()).find(is_at).unwrap_or(from)
    }
}
