//! Text that a model reads and a reviewer does not see, or sees in another order.

use std::ops::RangeInclusive;

use super::{Fact, Findings, code};
use crate::loader::parse::{Header, Node, Shape, line_around};
use crate::loader::scan::Resource;

/// Invisible copies of ASCII, in its order.
const TAGS: RangeInclusive<char> = '\u{e0000}'..='\u{e007f}';
const OVERRIDES: [char; 2] = ['\u{202d}', '\u{202e}'];
/// These open a right-to-left passage. On a line without such letters, they can only be there to reorder it.
const RIGHT_TO_LEFT_OPENERS: [char; 2] = ['\u{202b}', '\u{2067}'];

/// The first byte of every tag in UTF-8.
const TAG_LEAD_BYTE: u8 = 0xf3;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    match fact {
        Fact::Text(text) => check_text(text, findings),
        Fact::Header(header) => check_escapes(header, findings),
        Fact::Resource(file) => check_path(file, findings),
        _ => {}
    }
}

fn check_text(text: &str, findings: &mut Findings<'_>) {
    for (offset, message) in hidden(text) {
        findings.add_at(&(offset..line_around(text, offset).end), message, "delete the invisible characters");
    }
}

/// In double quotes, YAML turns an escape such as `\u202e` into the character, and the model gets that.
fn check_escapes(header: &Header<'_>, findings: &mut Findings<'_>) {
    let text = &header.source[header.frontmatter.span.clone()];
    // A character that is written as itself has been reported already.
    if text.contains('\\')
        && hidden(text).next().is_none()
        && let Some((node, message)) = first_hidden(&header.frontmatter.root)
    {
        findings.add_at(&node.span, message, "delete the escapes that stand for invisible characters");
    }
}

/// The model is shown the paths of a skill's files.
fn check_path(file: &Resource<'_>, findings: &mut Findings<'_>) {
    if !file.path.is_ascii()
        && let Some((_, message)) = hidden(file.path).next()
    {
        findings.add(message, "delete the invisible characters from the file's path");
    }
}

/// The first key or value in `node` that has hidden text, and the message for it.
fn first_hidden(node: &Node) -> Option<(&Node, String)> {
    match &node.shape {
        Shape::Null => None,
        Shape::Scalar(text, _) => hidden(text).next().map(|(_, message)| (node, message)),
        Shape::List(items) => items.iter().find_map(first_hidden),
        Shape::Map(entries) => entries.iter().flat_map(|(key, value)| [key, value]).find_map(first_hidden),
    }
}

/// For each line with hidden text, the offset in `text` at which that starts, and the message for it.
fn hidden(text: &str) -> impl Iterator<Item = (usize, String)> {
    let mut end = 0;
    let searched = if is_suspect(text) { text } else { "" };
    searched.split_inclusive('\n').filter_map(move |line| {
        let start = end;
        end += line.len();
        let (offset, message) = is_suspect(line).then(|| tags(line).or_else(|| reordering(line)))??;
        Some((start + offset, message))
    })
}

/// Each of these searches is a `memchr`, which is fast even in an unoptimised macro.
fn is_suspect(text: &str) -> bool {
    text.as_bytes().contains(&TAG_LEAD_BYTE)
        || OVERRIDES.iter().chain(&RIGHT_TO_LEFT_OPENERS).any(|&control| text.find(control).is_some())
}

/// The first run of tags in `line` that is not a flag's.
fn tags(line: &str) -> Option<(usize, String)> {
    let mut end = 0;
    loop {
        let start = end + line[end..].find(|c| TAGS.contains(&c))?;
        end = line[start..].find(|c| !TAGS.contains(&c)).map_or(line.len(), |length| start + length);
        let spelled: String =
            line[start..end].chars().filter_map(|tag| char::from_u32(u32::from(tag) & 0x7f)).collect();
        if !is_flag(&line[..start], &spelled) {
            return Some((start, format!("invisible tag characters here spell {}", code(&spelled))));
        }
    }
}

/// The flag of a region, such as Wales, is a black flag, the region's code in tags, and a closing tag.
fn is_flag(before: &str, spelled: &str) -> bool {
    let is_region = |code: &str| {
        (3..=7).contains(&code.len())
            && code.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    before.ends_with('\u{1f3f4}') && spelled.strip_suffix('\u{7f}').is_some_and(is_region)
}

fn reordering(line: &str) -> Option<(usize, String)> {
    let needless_opener = || line.find(RIGHT_TO_LEFT_OPENERS).filter(|_| !line.contains(is_right_to_left));
    let offset = line.find(OVERRIDES).or_else(needless_opener)?;
    let control = u32::from(line[offset..].chars().next()?);
    Some((offset, format!("the invisible U+{control:04X} here changes the order in which the line is shown")))
}

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
        || matches!(c, '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}')
}

pub(super) const EXPLANATION: &str = r"# hidden-text

A text file holds Unicode tag characters or a direction override.

Tag characters show as nothing, but a model reads them as words. An override
makes an editor show a line in another order than it is read or run. Either can
slip instructions past a review. They count in a file's path too, and as escapes
in the frontmatter. Emoji, flags and ordinary right-to-left text pass.

## Bad

```sh
printf 'Be kind.\363\240\201\250\363\240\201\251\n' >> skills/weather/SKILL.md
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
Be kind.
```
";
