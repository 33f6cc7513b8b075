//! Reads a field that is a YAML list or a line of separated words.

use super::{Node, Shape};

/// What separates entries that are written on one line.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Separator {
    Comma,
    /// Either, outside parentheses: `Bash(git add:*) Read` is two entries.
    CommaOrSpace,
}

/// An entry, and the scalar in which it starts.
#[derive(Debug)]
pub(crate) struct Entry<'a> {
    pub(crate) text: String,
    pub(crate) node: &'a Node,
}

/// The text of each entry of `node`, if all of them are text.
pub(crate) fn read(node: &Node, separator: Separator) -> Option<Vec<String>> {
    Some(entries(node, separator).ok()?.into_iter().map(|entry| entry.text).collect())
}

/// The entries of `node`, or the part of it that is not text.
pub(crate) fn entries(node: &Node, separator: Separator) -> Result<Vec<Entry<'_>>, &Node> {
    match &node.shape {
        Shape::Null => Ok(Vec::new()),
        Shape::Scalar(text, _) => {
            Ok(split(text, separator).into_iter().map(|text| Entry { text, node }).collect())
        }
        Shape::List(items) => {
            let items = items.iter().filter(|item| !item.is_empty());
            let entries = items
                .map(|node| node.text().map(|text| Entry { text: text.to_owned(), node }).ok_or(node))
                .collect::<Result<_, _>>()?;
            Ok(match separator {
                Separator::Comma => entries,
                Separator::CommaOrSpace => rejoin(entries),
            })
        }
        Shape::Map(_) => Err(node),
    }
}

fn split(text: &str, separator: Separator) -> Vec<String> {
    let mut depth = 0_usize;
    let is_separator = |c: char| match (separator, c) {
        (Separator::Comma, _) => c == ',',
        (Separator::CommaOrSpace, '(' | ')') => {
            depth = if c == '(' { depth + 1 } else { depth.saturating_sub(1) };
            false
        }
        (Separator::CommaOrSpace, _) => depth == 0 && (c == ',' || c.is_whitespace()),
    };
    text.split(is_separator).map(str::trim).filter(|entry| !entry.is_empty()).map(str::to_owned).collect()
}

/// YAML splits `[Bash(a, b)]` at the comma. The author meant one entry, so this joins the pieces again.
fn rejoin(pieces: Vec<Entry<'_>>) -> Vec<Entry<'_>> {
    let is_open = |entry: &str| entry.matches('(').count() > entry.matches(')').count();
    let mut entries: Vec<Entry<'_>> = Vec::new();
    for piece in pieces {
        match entries.last_mut() {
            Some(last) if is_open(&last.text) => last.text.extend([", ", &piece.text]),
            _ => entries.push(piece),
        }
    }
    entries
}
