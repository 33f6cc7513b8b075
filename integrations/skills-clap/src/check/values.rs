//! Checks the value of an argument that lists its possible values.

use clap::{Arg, Command};

use super::finding::{Mistake, nearest};
use super::word::{Word, is_placeholder};

/// The mistakes in `value`, which is the end of `word` or all of it.
pub(super) fn mistakes(arg: &Arg, word: &Word, value: &str) -> Vec<Mistake> {
    let possible = arg.get_possible_values();
    let is_listed = |value: &str| possible.iter().any(|known| known.matches(value, arg.is_ignore_case_set()));
    let is_wrong = |value: &&str| {
        !possible.is_empty()
            && !is_listed(value)
            && !value.is_empty()
            && !is_placeholder(value)
            // `json/yaml` offers a choice.
            && !value.split('/').all(is_listed)
            && is_refused(arg, value)
    };
    let mistake = |value: &str| {
        let name = arg
            .get_long()
            .map(|long| format!("--{long}"))
            .or(arg.get_short().map(|short| format!("-{short}")));
        let visible = possible.iter().filter(|known| !known.is_hide_set());
        Mistake {
            offset: word.offset,
            message: format!("`{}` has no value `{value}`", name.unwrap_or_else(|| arg.to_string())),
            nearest: nearest(value, visible.map(|known| known.get_name().to_owned())),
        }
    };
    // A variable or a placeholder may itself contain the delimiter, so nothing is split off one.
    let delimiter = arg.get_value_delimiter().filter(|_| !is_placeholder(value));
    value.split(|c| Some(c) == delimiter).filter(is_wrong).map(mistake).collect()
}

/// A parser's list can be a mere hint, as that of `FalseyValueParser` is. So the parser has the last word.
fn is_refused(arg: &Arg, value: &str) -> bool {
    let alone =
        Arg::new("value").value_parser(arg.get_value_parser().clone()).ignore_case(arg.is_ignore_case_set());
    Command::new("check").arg(alone).try_get_matches_from(["check", "--", value]).is_err()
}
