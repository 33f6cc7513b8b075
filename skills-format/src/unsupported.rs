//! Finds the commands that Claude Code runs while it loads a skill. Nothing here runs them.
//!
//! The loader warns the skill's author of them, and the runtime tells the model.

use std::ops::Range;

/// The first `` !`command` `` on each line of `instructions`, and the opening of each block that is fenced as `!`.
///
/// One in a code span is an example. So is one in a code block, unless the block starts with it.
pub fn commands(instructions: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if !instructions.contains('!') {
        return found;
    }
    let (mut end, mut open_fence, mut follows_fence) = (0, None, false);
    for line in instructions.split_inclusive('\n') {
        end += line.len();
        let line = line.trim_ascii_start();
        let (start, line) = (end - line.len(), line.trim_ascii_end());
        let starts_block = std::mem::take(&mut follows_fence);
        match (open_fence, fence(line)) {
            (None, Some((signs, language))) => {
                (open_fence, follows_fence) = (Some(signs), true);
                found.extend((language == "!").then_some(start..start + line.len()));
            }
            (Some(opening), Some((signs, ""))) if signs.starts_with(opening) => open_fence = None,
            (Some(_), _) if !(starts_block && line.starts_with('!')) => {}
            _ => found.extend(command_in(line).map(|span| start + span.start..start + span.end)),
        }
    }
    found
}

/// The signs of a code fence, and the language after them.
fn fence(line: &str) -> Option<(&str, &str)> {
    let [sign @ (b'`' | b'~'), ..] = line.as_bytes() else { return None };
    let language = line.trim_start_matches(char::from(*sign));
    let signs = &line[..line.len() - language.len()];
    (signs.len() >= 3 && !language.contains('`')).then_some((signs, language.trim_ascii()))
}

/// The first code span of `line` that has a `!` before it, at the start of a word.
fn command_in(line: &str) -> Option<Range<usize>> {
    if !line.contains('!') {
        return None;
    }
    // The backticks that opened the current code span.
    let mut opening: Option<Range<usize>> = None;
    let mut end = 0;
    loop {
        let start = end + line[end..].find('`')?;
        end = line.len() - line[start..].trim_start_matches('`').len();
        let Some(open) = opening.take_if(|open| open.len() == end - start) else {
            opening.get_or_insert(start..end);
            continue;
        };
        if let Some(before) = line[..open.start].strip_suffix('!')
            && open.len() == 1
            && (before.is_empty() || before.ends_with(char::is_whitespace))
        {
            return Some(before.len()..end);
        }
    }
}
