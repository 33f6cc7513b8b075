//! The steps of a walk that read a flag and its values.

use std::ops::ControlFlow::{self, Break, Continue};

use clap::Arg;

use super::{Walk, takes_the_rest};
use crate::check::program::Name;
use crate::check::tree::{self, Item};
use crate::check::values;
use crate::check::word::{Word, is_flag, is_name};

impl Walk<'_> {
    /// `flag` is `word` without its dashes.
    pub(super) fn long_flag(&mut self, word: &Word, flag: &str) -> ControlFlow<()> {
        let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        match self.find(Name::LongFlag, name) {
            Some(Item::Flag(arg)) => self.values(arg, word, value),
            Some(Item::Subcommand(subcommand)) => self.subcommand(subcommand)?,
            None => self.unknown_flag(word, is_name(name).then(|| format!("--{name}")))?,
        }
        Continue(())
    }

    /// One short flag, or several joined, of which the last may have its value attached.
    pub(super) fn short_flags(&mut self, word: &Word) -> ControlFlow<()> {
        let mut letters = word.text()[1..].chars();
        while let Some(letter) = letters.next() {
            match tree::short_flags(self.command).find(|&(known, _)| known == letter) {
                Some((_, Item::Flag(arg))) if tree::max_values(arg) > 0 => {
                    let attached = Some(letters.as_str()).filter(|rest| !rest.is_empty());
                    self.values(arg, word, attached.map(|rest| rest.strip_prefix('=').unwrap_or(rest)));
                    break;
                }
                Some((_, Item::Flag(_))) => {}
                Some((_, Item::Subcommand(subcommand))) => self.subcommand(subcommand)?,
                None => return self.unknown_flag(word, letter.is_alphabetic().then(|| format!("-{letter}"))),
            }
        }
        Continue(())
    }

    /// Takes the values of the flag in `word`: the one `attached` to it, or else the next words.
    fn values(&mut self, arg: &Arg, word: &Word, attached: Option<&str>) {
        if let Some(value) = attached {
            self.mistakes.extend(values::mistakes(arg, word, value));
        } else if !arg.is_require_equals_set() {
            let required = arg.get_num_args().map_or(0, |range| range.min_values());
            for taken in 0..tree::max_values(arg) {
                let Some((next, rest)) = self.rest.split_first() else { break };
                let is_subcommand = taken >= required && self.find(Name::Subcommand, next.text()).is_some();
                if is_subcommand || (is_flag(next.text()) && !arg.is_allow_hyphen_values_set()) {
                    break;
                }
                self.rest = rest;
                if arg.get_value_terminator().is_some_and(|end| end == next.text()) {
                    break;
                }
                self.mistakes.extend(values::mistakes(arg, next, next.text()));
            }
        }
    }

    /// `flag` is `None` if `word` is not really a flag, as `--*` and `--<name>` are not.
    fn unknown_flag(&mut self, word: &Word, flag: Option<String>) -> ControlFlow<()> {
        if self.candidates().iter().any(|arg| arg.is_allow_hyphen_values_set()) {
            return self.positional(word);
        }
        if let Some(flag) = flag {
            let is_long = flag.starts_with("--");
            let longs = tree::long_flags(self.command).map(|(name, item)| (format!("--{name}"), item));
            let shorts = tree::short_flags(self.command).map(|(letter, item)| (format!("-{letter}"), item));
            let written = word.text().split('=').next().unwrap_or_default();
            // A word such as `-force` is more likely a long flag that lost a dash than a row of short ones.
            let like = if written.chars().count() > 4 { written } else { &flag };
            self.report(word, &format!("flag `{flag}`"), like, shorts.filter(|_| !is_long).chain(longs));
        }
        self.skip_unknown_values()
    }

    /// Passes over the words that may be a flag's values, up to the next flag or subcommand.
    pub(super) fn skip_unknown_values(&mut self) -> ControlFlow<()> {
        while let Some((next, rest)) = self.rest.split_first()
            && !is_flag(next.text())
            && self.find(Name::Subcommand, next.text()).is_none()
        {
            (self.rest, self.position) = (rest, None);
            if self.command.has_subcommands() || self.candidates().into_iter().any(takes_the_rest) {
                return self.stop_unless_subcommand_follows();
            }
        }
        Continue(())
    }

    /// The word just passed could have been an unknown subcommand, whose flags cannot be checked.
    fn stop_unless_subcommand_follows(&self) -> ControlFlow<()> {
        match self.rest.first().and_then(|next| self.find(Name::Subcommand, next.text())) {
            Some(_) => Continue(()),
            None => Break(()),
        }
    }
}
