//! Makes the repairs of frontmatter that are certain. Any doubt leaves the choice to the author.

use std::ops::Range;

use super::{Fix, Header, Node, fields, frontmatter, line_around};
use crate::name;

/// Top-level keys whose value is always one piece of text, so that a `: ` in it cannot be a nested map.
const TEXT_KEYS: [&str; 4] = ["name", "description", "license", "compatibility"];

/// A shorter key is not respelled, since one typo away from it there is often another word: `tabs`, `game`, `licensee`.
const UNMISTAKABLE_KEY_BYTES: usize = 9;

/// Replaces the unparsable `line` with `repaired`, if it is plainly a text field that lacks a space or quotes.
pub(crate) fn line(source: &str, line: Range<usize>, repaired: &str) -> Option<Fix> {
    let written = source[line.clone()].trim_end();
    let (key, value) = written.split_once([':', '：'])?;
    let is_meant_as_yaml =
        value.trim_start().starts_with(['"', '\'', '[', '{', '|', '>', '&', '*', '!', '#']);
    let may_have_comment = value.contains(" #") || value.contains("\t#");
    (TEXT_KEYS.contains(&key) && !is_meant_as_yaml && !may_have_comment)
        .then(|| Fix::new(source, line.start..line.start + written.len(), repaired))?
}

/// Respells the name at `span` as its folder's, if they differ only in letter case and separators.
pub(crate) fn name(source: &str, span: &Range<usize>, name: &str, folder_name: &str) -> Option<Fix> {
    // The span of an alias is at its anchor, and that of a text with escapes is at its key.
    let before = source.get(line_around(source, span.start).start..span.start)?;
    let is_in_place = before.trim_end_matches([' ', '"', '\'']) == "name:" && source[span.clone()] == *name;
    (is_in_place && name::repaired(name)? == folder_name)
        .then(|| Fix::new(source, span.clone(), folder_name))?
}

/// Adds the folder's name as the first field, if no key is or resembles `name`.
pub(crate) fn missing_name(header: &Header<'_>) -> Option<Fix> {
    let (source, root, folder_name) = (header.source, &header.frontmatter.root, &header.skill.name);
    let (first, _) = root.entries().first()?;
    let start = first.span.start;
    let before = source[..start].strip_suffix('\n')?;
    let is_plain_text = name::flaw(folder_name).is_none() && folder_name != "null";
    // Unless a plain key directly follows the fence, the line might land before or inside a `{` or an anchor.
    let is_in_place = before.trim_start_matches('\u{feff}').trim() == "---"
        && source[first.span.clone()] == *first.text()?;
    (is_plain_text && is_in_place && claims(root, "name") == 0)
        .then(|| Fix::new(source, start..start, &format!("name: {folder_name}\n")))?
}

/// Adds `key: true` as the last field, if no key is or resembles it.
pub(crate) fn missing_flag(header: &Header<'_>, key: &str) -> Option<Fix> {
    let end = header.frontmatter.span.end;
    let fix = Fix::new(header.source, end..end, &format!("{key}: true\n"))?;
    // A line cannot be added like this to frontmatter that is indented, or is in braces.
    let takes_effect = || frontmatter(&fix.apply(header.source)?)?.get(key)?.flag();
    (claims(&header.frontmatter.root, key) == 0 && takes_effect() == Some(true)).then_some(fix)
}

/// Respells the top-level `key` as `known`, if it can be no other word and no other key wants that spelling.
pub(crate) fn key(source: &str, root: &Node, key: &Node, known: &str) -> Option<Fix> {
    let written = key.text()?;
    let is_unmistakable = known.len() >= UNMISTAKABLE_KEY_BYTES || fields::have_same_letters(written, known);
    let is_in_place = source[key.span.clone()] == *written && source[..key.span.start].ends_with('\n');
    (is_unmistakable && is_in_place && claims(root, known) == 1)
        .then(|| Fix::new(source, key.span.clone(), known))?
}

/// How many top-level keys are `known`, or may be meant as it.
fn claims(root: &Node, known: &str) -> usize {
    let written = root.entries().iter().filter_map(|(key, _)| key.text());
    written.filter(|&key| key == known || fields::meant_key(key) == Some(known)).count()
}
