//! Keeps the program's global flags from clashing with this subcommand's.

use clap::{Arg, Command};

/// Each flag of ours, and a name for the program's flag to take instead.
const RENAMED: [(&str, &str); 6] = [
    ("agent", "program-agent"),
    ("dir", "program-dir"),
    ("dry-run", "program-dry-run"),
    ("force", "program-force"),
    ("format", "program-format"),
    ("scope", "program-scope"),
];

/// Renames and hides each global flag that has the name of one of `action`'s own, since clap allows no duplicates.
///
/// clap merges a global flag with one of the same id instead. That is wanted for the switches `force` and `dry_run`.
/// The flags with values have ids of their own, since the program's `--dir` or `--format` means something else.
pub(super) fn shadow(action: Command) -> Command {
    let is_ours =
        |long| action.get_arguments().any(|arg| !arg.is_global_set() && arg.get_long() == Some(long));
    let clashes: Vec<_> = RENAMED.into_iter().filter(|&(long, _)| is_ours(long)).collect();
    let rename = |arg: Arg| match clashes.iter().find(|(long, _)| arg.get_long() == Some(long)) {
        Some((_, renamed)) if arg.is_global_set() => arg.long(renamed).hide(true),
        _ => arg,
    };
    action.mut_args(rename)
}
