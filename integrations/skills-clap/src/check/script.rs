//! Splits a block of code into statements, and leaves out prompts and output.

use super::markdown::Code;
use super::placeholders;
use super::shell::{self, Parsed};
use super::snippet::{Char, text};
use super::word::Word;

/// The words of each command in `code`.
///
/// Statements are parsed one by one, so that a line which is not shell, such as stray output, hides no other line.
pub(super) fn commands(Code { mut chars, mut is_transcript }: Code) -> Vec<Vec<Word>> {
    let mut lines: Vec<&[Char]> = Vec::new();
    for line in chars.split_inclusive_mut(|char| char.value == '\n') {
        placeholders::mask(line);
        lines.push(line);
    }
    let mut commands = Vec::new();
    let mut rest = lines.as_slice();
    while let [line, following @ ..] = rest {
        rest = following;
        let after_prompt = strip_prompt(line);
        is_transcript |= after_prompt.is_some();
        if is_transcript && after_prompt.is_none() {
            continue;
        }
        match statement(after_prompt.unwrap_or(line), following, is_transcript) {
            Some((found, continued)) => {
                commands.extend(found);
                rest = &following[continued..];
            }
            // A here-document may start here, and its end cannot be told.
            None if text(line).contains("<<") => break,
            None => {}
        }
    }
    commands
}

/// The commands in the statement that starts with `first`, and how many of the `following` lines it takes.
fn statement(first: &[Char], following: &[&[Char]], is_transcript: bool) -> Option<(Vec<Vec<Word>>, usize)> {
    let mut source = first.to_vec();
    let mut continued = 0;
    loop {
        match (shell::parse(&source), following.get(continued)) {
            (Parsed::Complete(commands), _) | (Parsed::Continued(commands), None) => {
                return Some((commands, continued));
            }
            (Parsed::Invalid, _) | (Parsed::Unfinished, None) => return None,
            (_, Some(line)) => source.extend(if is_transcript { strip_second_prompt(line) } else { line }),
        }
        continued += 1;
    }
}

/// What follows a prompt such as `$ ` or `me@host:~$ `. A `#` is not taken for one, since it may start a comment.
fn strip_prompt(line: &[Char]) -> Option<&[Char]> {
    let line = &line[line.iter().position(|char| !char.value.is_whitespace())?..];
    let (prompt, command) = line.split_at(line.iter().position(|char| char.value == ' ')?);
    let prompt = text(prompt);
    let is_prompt =
        ["$", "%", "❯"].contains(&prompt.as_str()) || (prompt.ends_with('$') && prompt.contains(['@', '~']));
    is_prompt.then_some(command)
}

/// Drops the `> ` with which a shell asks for more of a statement.
fn strip_second_prompt(line: &[Char]) -> &[Char] {
    match line {
        [Char { value: '>', .. }, Char { value: ' ', .. }, rest @ ..] => rest,
        _ => line,
    }
}
