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

/// Fills `template` in one pass, so that nothing in the user's input is taken for a placeholder.
///
/// If a word of the input has filled no placeholder, the whole input is appended.
pub(super) fn fill(template: &str, input: &Input) -> String {
    let mut pieces = template.split('$');
    let mut before = pieces.next().unwrap_or_default();
    let pieces: Vec<_> = pieces.map(|piece| (piece, placeholder(piece, input))).collect();
    // In a skill that shows no other sign of taking arguments, `$0` is a price or a shell variable.
    let takes_arguments = input.parameters.are_declared()
        || pieces
            .iter()
            .any(|(_, found)| matches!(found, Some((Placeholder::Whole | Placeholder::Indexed(_), _))));

    let (mut filled, mut unused) = (before.to_owned(), input.words.clone());
    for (piece, found) in pieces {
        let is_escaped = before.ends_with('\\') && !before.ends_with(r"\\");
        let found = found.filter(|_| takes_arguments);
        match found.and_then(|(kind, rest)| Some((kind, value(kind, input)?, rest))) {
            _ if found.is_some() && is_escaped => {
                filled.pop();
                filled.extend(["$", piece]);
            }
            Some((kind, value, rest)) => {
                filled.extend([value, rest]);
                match kind {
                    Placeholder::Whole => unused.clear(),
                    Placeholder::Indexed(index) | Placeholder::Short(index) | Placeholder::Named(index) => {
                        unused.get_mut(index).map(Option::take);
                    }
                }
            }
            None => filled.extend(["$", piece]),
        }
        before = piece;
    }
    if unused.iter().any(Option::is_some) {
        filled.extend(["\n\nARGUMENTS: ", &input.whole]);
    }
    if input.may_be_cut {
        filled.push_str(
            "\n\n[The arguments here may lack their end. The user's command, above, has all of them.]",
        );
    }
    filled
}

/// Whether that client would act on something in `text`: a numbered placeholder, a command or an `@file`.
pub(super) fn is_active_in_opencode(text: &str) -> bool {
    let has_number = text.split('$').skip(1).any(|rest| number(rest).is_some());
    let starts_mention = |at| !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || "_`".contains(c));
    let has_mention = text.match_indices('@').any(|(at, _)| starts_mention(at));
    has_number || has_mention || text.contains("!`") || text.contains("$ARGUMENTS[")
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
