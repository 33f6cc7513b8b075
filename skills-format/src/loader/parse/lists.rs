//! Reads a field that is a YAML list or a line of separated words.

use super::{Mention, Node, Shape};

/// What separates entries that are written on one line.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Separator {
    Comma,
    /// Either, outside parentheses: `Bash(git add:*) Read` is two entries.
    CommaOrSpace,
}

/// The text of each entry of `node`, if all of them are text.
pub(crate) fn read(node: &Node, separator: Separator) -> Option<Vec<String>> {
    Some(entries(node, separator).ok()?.into_iter().map(|entry| entry.name).collect())
}

/// The entries of `node`, each with the span of the scalar in which it starts, or else the part that is not text.
pub(crate) fn entries(node: &Node, separator: Separator) -> Result<Vec<Mention>, &Node> {
    let entry = |text: &str, scalar: &Node| Mention { name: text.to_owned(), span: scalar.span.clone() };
    match &node.shape {
        Shape::Null => Ok(Vec::new()),
        Shape::Scalar(text, _) => Ok(split(text, separator).map(|text| entry(text, node)).collect()),
        Shape::List(items) => {
            let items = items.iter().filter(|item| !item.is_empty());
            let entries = items.map(|item| item.text().map(|text| entry(text, item)).ok_or(item));
            let entries = entries.collect::<Result<_, _>>()?;
            Ok(match separator {
                Separator::Comma => entries,
                Separator::CommaOrSpace => rejoin(entries),
            })
        }
        Shape::Map(_) => Err(node),
    }
}

fn split(text: &str, separator: Separator) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let is_separator = move |c: char| match (separator, c) {
        (Separator::Comma, _) => c == ',',
        (Separator::CommaOrSpace, '(' | ')') => {
            depth = if c == '(' { depth + 1 } else { depth.saturating_sub(1) };
            false
        }
        (Separator::CommaOrSpace, _) => depth == 0 && (c == ',' || c.is_whitespace()),
    };
    text.split(is_separator).map(str::trim).filter(|entry| !entry.is_empty())
}

/// YAML splits `[Bash(a, b)]` at the comma. The author meant one entry, so this joins the pieces again.
fn rejoin(pieces: Vec<Mention>) -> Vec<Mention> {
    let is_open = |entry: &str| entry.matches('(').count() > entry.matches(')').count();
    let mut entries: Vec<Mention> = Vec::new();
    for piece in pieces {
        match entries.last_mut() {
            Some(last) if is_open(&last.name) => last.name.extend([", ", &piece.name]),
            _ => entries.push(piece),
        }
    }
    entries
}
