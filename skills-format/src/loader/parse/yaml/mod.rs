//! Parses frontmatter into [`Node`]s, within the limits.

mod merge;
mod node;
mod passes;

use std::collections::HashSet;
use std::ops::Range;

pub(crate) use self::node::{Node, Shape};
use super::Error;
use crate::limits::FRONTMATTER_BYTES;

/// Parses the bytes `span` of `source` as a map without repeated keys.
pub(super) fn parse(source: &str, span: Range<usize>) -> Result<Node, Error> {
    if let Some(excess) = Excess::before_parsing(&source[span.clone()]) {
        return Err(Error::Limit(span.start, excess));
    }
    let mut root = passes::run(source, &span)?;
    finish(&mut root, &(span.start..span.start))?;
    merge::apply(&mut root, source);
    match root.shape {
        Shape::Null | Shape::Map(_) => Ok(root),
        Shape::Scalar(..) | Shape::List(_) => Err(Error::NotAMap(root)),
    }
}

/// Gives each node without a place that of its key or parent, and refuses repeated keys.
fn finish(node: &mut Node, fallback: &Range<usize>) -> Result<(), Error> {
    if node.span.is_empty() {
        node.span = fallback.clone();
    }
    match &mut node.shape {
        Shape::List(items) => items.iter_mut().try_for_each(|item| finish(item, &node.span)),
        Shape::Map(entries) => {
            let mut seen = HashSet::new();
            entries.iter_mut().try_for_each(|(key, value)| {
                finish(key, &node.span)?;
                if !seen.insert(key.to_key()) {
                    return Err(Error::RepeatedKey(key.to_key(), key.span.clone()));
                }
                finish(value, &key.span)
            })
        }
        Shape::Null | Shape::Scalar(..) => Ok(()),
    }
}

/// A limit that the frontmatter passed.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Excess {
    Size,
    Aliases,
    Depth,
}

impl Excess {
    /// The parser takes quadratic time over open brackets, and scans everything before it builds anything.
    fn before_parsing(text: &str) -> Option<Self> {
        /// Far more than any text holds, since this count does not know about quotes.
        const OPEN_BRACKETS: usize = 2048;

        if text.len() - text.matches('\r').count() > FRONTMATTER_BYTES || text.len() > 2 * FRONTMATTER_BYTES {
            return Some(Self::Size);
        }
        let mut open = 0_usize;
        let is_too_deep = |byte| {
            match byte {
                b'[' | b'{' => open += 1,
                b']' | b'}' => open = open.saturating_sub(1),
                _ => {}
            }
            open > OPEN_BRACKETS
        };
        (text.len() > OPEN_BRACKETS && text.bytes().any(is_too_deep)).then_some(Self::Depth)
    }
}
