//! Looks names up in one level of clap's tree.

use clap::{Arg, ArgAction, Command};

/// What a name selects. A subcommand can be selected by a flag too, as in `pacman -S`.
#[derive(Clone, Copy)]
pub(super) enum Item<'a> {
    Flag(&'a Arg),
    Subcommand(&'a Command),
}

impl Item<'_> {
    pub(super) fn is_hidden(self) -> bool {
        match self {
            Self::Flag(arg) => arg.is_hide_set(),
            Self::Subcommand(command) => command.is_hide_set(),
        }
    }
}

/// Each subcommand's name and aliases.
pub(super) fn subcommands(command: &Command) -> impl Iterator<Item = (&str, Item<'_>)> {
    command.get_subcommands().flat_map(|subcommand| {
        let names = [subcommand.get_name()].into_iter().chain(subcommand.get_all_aliases());
        names.map(move |name| (name, Item::Subcommand(subcommand)))
    })
}

/// Each long flag and alias, without its dashes.
pub(super) fn long_flags(command: &Command) -> impl Iterator<Item = (&str, Item<'_>)> {
    let flags = command.get_arguments().flat_map(|arg| {
        let names = arg.get_long().into_iter().chain(arg.get_all_aliases().unwrap_or_default());
        names.map(move |name| (name, Item::Flag(arg)))
    });
    flags.chain(command.get_subcommands().flat_map(|subcommand| {
        let names = subcommand.get_long_flag().into_iter().chain(subcommand.get_all_long_flag_aliases());
        names.map(move |name| (name, Item::Subcommand(subcommand)))
    }))
}

/// Each short flag and alias.
pub(super) fn short_flags(command: &Command) -> impl Iterator<Item = (char, Item<'_>)> {
    let flags = command.get_arguments().flat_map(|arg| {
        let names = arg.get_short().into_iter().chain(arg.get_all_short_aliases().unwrap_or_default());
        names.map(move |name| (name, Item::Flag(arg)))
    });
    flags.chain(command.get_subcommands().flat_map(|subcommand| {
        let names = subcommand.get_short_flag().into_iter().chain(subcommand.get_all_short_flag_aliases());
        names.map(move |name| (name, Item::Subcommand(subcommand)))
    }))
}

/// The positional arguments that can come before a `--`, in order.
pub(super) fn positionals(command: &Command) -> Vec<&Arg> {
    let mut positionals: Vec<&Arg> = command.get_positionals().filter(|arg| !arg.is_last_set()).collect();
    positionals.sort_by_key(|arg| arg.get_index());
    positionals
}

/// The most values that one use of `arg` takes.
pub(super) fn max_values(arg: &Arg) -> usize {
    arg.get_num_args().map_or(0, |range| range.max_values())
}

/// Whether a positional argument takes more than one word.
pub(super) fn is_repeated(arg: &Arg) -> bool {
    max_values(arg) > 1 || matches!(arg.get_action(), ArgAction::Append)
}
