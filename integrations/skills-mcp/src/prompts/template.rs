//! Fills the placeholders in a skill's instructions, as Claude Code does.

use super::input::{Input, is_name_char};

#[derive(Clone, Copy)]
enum Placeholder {
    /// `$ARGUMENTS`.
    Whole,
    /// `$ARGUMENTS[0]`.
    Indexed(usize),
    /// `$0`.
    Short(usize),
    /// `$name`, with the name's position.
    Named(usize),
}

/// One pass, so that nothing in the user's input is taken for a placeholder. Input that fills none is appended.
pub(super) fn fill(template: &str, input: &Input) -> String {
    let mut pieces = template.split('$');
    let mut before = pieces.next().unwrap_or_default();
    let pieces: Vec<_> = pieces.map(|piece| (piece, placeholder(piece, input))).collect();
    // In a skill that shows no other sign of taking arguments, `$5` is a price or a shell variable.
    let takes_arguments = input.parameters.are_declared()
        || pieces
            .iter()
            .any(|(_, found)| found.is_some_and(|(kind, _)| !matches!(kind, Placeholder::Short(1..))));

    let (mut filled, mut is_used) = (before.to_owned(), false);
    for (piece, found) in pieces {
        let is_escaped = before.ends_with('\\') && !before.ends_with(r"\\");
        let found = found.filter(|_| takes_arguments);
        match found.and_then(|(kind, rest)| Some((value(kind, input)?, rest))) {
            _ if found.is_some() && is_escaped => {
                filled.pop();
                filled.extend(["$", piece]);
            }
            Some((value, rest)) => {
                filled.extend([value, rest]);
                is_used = true;
            }
            None => filled.extend(["$", piece]),
        }
        before = piece;
    }
    if !is_used && !input.whole.is_empty() {
        filled.extend(["\n\nARGUMENTS: ", &input.whole]);
    }
    filled
}

/// The placeholder at the start of `text`, which follows a `$`, and the text after it.
fn placeholder<'a>(text: &'a str, input: &Input) -> Option<(Placeholder, &'a str)> {
    let after = |word: &str| text.strip_prefix(word).filter(|rest| !rest.starts_with(is_name_char));
    if let Some(rest) = after("ARGUMENTS") {
        let indexed = rest.strip_prefix('[').and_then(number);
        let indexed =
            indexed.and_then(|(index, rest)| Some((Placeholder::Indexed(index), rest.strip_prefix(']')?)));
        return indexed.or(Some((Placeholder::Whole, rest)));
    }
    if let Some((index, rest)) = number(text) {
        let is_price =
            !input.parameters.are_declared() && rest.strip_prefix(['.', ',']).and_then(number).is_some();
        return (!is_price && !rest.starts_with(is_name_char)).then_some((Placeholder::Short(index), rest));
    }
    // The longest name wins, where `$pr` and `$pr-title` are both declared.
    let named =
        input.parameters.names.iter().enumerate().filter_map(|(index, name)| Some((index, after(name)?)));
    named.min_by_key(|(_, rest)| rest.len()).map(|(index, rest)| (Placeholder::Named(index), rest))
}

/// `None` leaves the placeholder as it is.
fn value(placeholder: Placeholder, input: &Input) -> Option<&str> {
    let word = |index: usize| input.words.get(index)?.as_deref();
    match placeholder {
        Placeholder::Whole => Some(&input.whole),
        Placeholder::Indexed(index) | Placeholder::Short(index) => word(index),
        Placeholder::Named(index) => Some(word(index).unwrap_or_default()),
    }
}

fn number(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    Some((digits.parse().ok()?, rest))
}
