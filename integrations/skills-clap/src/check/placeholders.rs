//! Makes the placeholders of usage lines harmless to a shell parser, which would read `<file>` as two redirections.

use super::snippet::Char;

/// Turns the punctuation in `<a file>`, `[a | b]` and `{a|b}` into `*`, which makes each one word of unknown value.
///
/// The flag at the start of `[--limit <n>]` stays a word of its own, so that it is still checked.
pub(super) fn mask(line: &mut [Char]) {
    let values: Vec<char> = line.iter().map(|char| char.value).collect();
    let mut start = 0;
    while start < values.len() {
        let Some(length) = length_at(&values, start) else {
            start += 1;
            continue;
        };
        let group = &mut line[start..start + length];
        let kept = optional_flag_length(&values[start..start + length]);
        for (index, char) in group.iter_mut().enumerate() {
            char.value = match kept {
                Some(kept) if index == 0 || (index == kept + 1 && char.value != '=') => ' ',
                Some(kept) if index <= kept + 1 => char.value,
                _ if char.value.is_alphanumeric() => char.value,
                _ => '*',
            };
        }
        start += length;
    }
}

/// The length of the placeholder that starts at `start`, if one does.
fn length_at(line: &[char], start: usize) -> Option<usize> {
    let (before, rest) = (start.checked_sub(1).map_or(' ', |index| line[index]), &line[start..]);
    // This leaves real syntax alone: `< file`, `<<END`, `<(command)`, `[ -f x ]`, `[[ x ]]`, `{ x; }` and `${x}`.
    let (open, close) = match rest {
        ['<', next, ..] if before != '<' && !next.is_whitespace() && !['<', '>', '('].contains(next) => {
            ('<', '>')
        }
        ['[', next, ..] if before.is_whitespace() && ![' ', '['].contains(next) => ('[', ']'),
        ['{', next, ..] if before != '$' && *next != ' ' => ('{', '}'),
        _ => return None,
    };
    let mut depth = 0;
    for (index, &value) in rest.iter().enumerate() {
        match value {
            // Masking one of these could unbalance a quotation, or join two commands.
            '"' | '\'' | '`' | ';' | '&' | '\n' => return None,
            '>' if open == '<' && rest[index - 1] == ' ' => return None,
            _ if value == open => depth += 1,
            _ if value == close && depth == 1 => return Some(index + 1),
            _ if value == close => depth -= 1,
            _ => {}
        }
    }
    None
}

/// The length of the flag that a group in square brackets starts with.
fn optional_flag_length(group: &[char]) -> Option<usize> {
    let ['[', inside @ ..] = group else { return None };
    let length = inside.iter().position(|&value| !value.is_alphanumeric() && value != '-')?;
    let flag = &inside[..length];
    let is_flag = flag.first() == Some(&'-') && flag.last() != Some(&'-');
    (is_flag && [']', ' ', '=', '|'].contains(&inside[length])).then_some(length)
}
