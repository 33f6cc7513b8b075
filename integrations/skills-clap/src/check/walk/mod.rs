//! Follows the words of one command through clap's tree, as clap's parser would.
//!
//! Where a word could be read in two ways, the walk takes the one that gives no mistake, or stops.

mod flags;

use std::ops::ControlFlow::{self, Break, Continue};

use clap::{Arg, Command};

use super::finding::{Mistake, nearest};
use super::program::{Name, Program};
use super::tree::{self, Item};
use super::values;
use super::word::{Word, is_name, is_placeholder};

/// The mistakes in a command. There are none if it runs another program.
pub(super) fn mistakes(program: &Program, words: &[Word]) -> Vec<Mistake> {
    let Some((name, rest)) = program.invocation(words) else { return Vec::new() };
    let mut walk = Walk {
        program,
        name,
        rest,
        command: program.root(),
        path: Vec::new(),
        position: Some(0),
        mistakes: Vec::new(),
    };
    while walk.step().is_continue() {}
    walk.mistakes
}

struct Walk<'a> {
    program: &'a Program,
    /// The program's name, as these words give it.
    name: &'a str,
    rest: &'a [Word],
    /// The subcommand that has been reached, and the names that lead to it.
    command: &'a Command,
    path: Vec<&'a str>,
    /// How many positional values `command` has had. `None` after a word that could have been any number of them.
    position: Option<usize>,
    mistakes: Vec<Mistake>,
}

impl<'a> Walk<'a> {
    fn step(&mut self) -> ControlFlow<()> {
        let Some(word) = self.rest.split_off_first() else { return Break(()) };
        let text = word.text();
        if text == "--" {
            Break(())
        } else if let Some(flag) = text.strip_prefix("--") {
            self.long_flag(word, flag)
        } else if text.starts_with('-') && text != "-" {
            self.short_flags(word)
        } else if let Some(Item::Subcommand(subcommand)) = self.find(Name::Subcommand, text) {
            self.subcommand(subcommand)
        } else if word.stands_for_flags() {
            // If a positional value may come here, `<option>` could stand for one, so the position is unknown.
            self.position = self.position.filter(|_| self.candidates().is_empty());
            // A variable may end in a flag that takes the next word.
            if text.starts_with('$') { self.skip_unknown_values() } else { Continue(()) }
        } else {
            self.positional(word)
        }
    }

    fn subcommand(&mut self, subcommand: &'a Command) -> ControlFlow<()> {
        // After some kinds of positional value, clap takes a subcommand's name for another value.
        let takes_more = tree::positionals(self.command).into_iter().any(tree::is_repeated);
        if self.position != Some(0) && (takes_more || self.command.is_args_conflicts_with_subcommands_set()) {
            return Break(());
        }
        // `help a b` names the same subcommands as `a b`.
        if subcommand.get_name() != "help" || self.command.is_disable_help_subcommand_set() {
            self.path.push(subcommand.get_name());
            (self.command, self.position) = (subcommand, Some(0));
        }
        Continue(())
    }

    fn positional(&mut self, word: &Word) -> ControlFlow<()> {
        let (text, candidates) = (word.text(), self.candidates());
        let is_open = self.command.is_allow_external_subcommands_set();
        if self.command.has_subcommands() || is_open {
            if candidates.is_empty()
                && !is_open
                && is_name(text)
                && !["command", "subcommand"].contains(&text)
                && !self.starts_a_remark(text)
            {
                let names = tree::subcommands(self.command).map(|(name, item)| (name.to_owned(), item));
                self.report(word, &format!("subcommand `{text}`"), text, names);
            }
            if candidates.is_empty() || is_placeholder(text) || (is_open && self.position.is_none()) {
                return Break(());
            }
        }
        if let [arg] = candidates[..] {
            self.mistakes.extend(values::mistakes(arg, word, text));
        }
        self.position = self.position.filter(|_| !is_placeholder(text)).map(|position| position + 1);
        if candidates.into_iter().any(takes_the_rest) { Break(()) } else { Continue(()) }
    }

    /// Whether `text` starts a sentence beside the command, as in `mytool config   Show the settings`.
    fn starts_a_remark(&self, text: &str) -> bool {
        text.starts_with(char::is_uppercase) && self.rest.first().is_some_and(|next| is_name(next.text()))
    }

    /// The positional arguments that the next value could be for.
    fn candidates(&self) -> Vec<&'a Arg> {
        let mut all = tree::positionals(self.command);
        let Some(position) = self.position.filter(|_| !self.command.is_allow_missing_positional_set()) else {
            return all;
        };
        match all.iter().position(|arg| tree::is_repeated(arg)) {
            Some(repeated) if repeated <= position => all.split_off(repeated),
            _ => all.get(position).copied().into_iter().collect(),
        }
    }

    /// Looks `name` up exactly or, if the program accepts that, as a prefix.
    fn find(&self, kind: Name, name: &str) -> Option<Item<'a>> {
        let known: Vec<_> = match kind {
            Name::Subcommand => tree::subcommands(self.command).collect(),
            Name::LongFlag => tree::long_flags(self.command).collect(),
        };
        let by_prefix = || {
            let found = known.iter().find(|(known, _)| !name.is_empty() && known.starts_with(name));
            found.filter(|_| self.program.accepts_prefixes(&self.path, kind))
        };
        known.iter().find(|(known, _)| *known == name).or_else(by_prefix).map(|&(_, item)| item)
    }

    /// Reports that the command has no `what`, and suggests the name in `known` that is nearest to `like`.
    fn report(
        &mut self,
        word: &Word,
        what: &str,
        like: &str,
        known: impl Iterator<Item = (String, Item<'a>)>,
    ) {
        let command = [&[self.name], &self.path[..]].concat().join(" ");
        let visible = known.filter(|(_, item)| !item.is_hidden()).map(|(name, _)| name);
        let message = format!("`{command}` has no {what}");
        self.mistakes.push(Mistake { offset: word.offset, message, nearest: nearest(like, visible) });
    }
}

/// Whether every word after this positional argument's first value is a value too, flag or not.
fn takes_the_rest(arg: &Arg) -> bool {
    arg.is_trailing_var_arg_set() || (arg.is_allow_hyphen_values_set() && tree::is_repeated(arg))
}
