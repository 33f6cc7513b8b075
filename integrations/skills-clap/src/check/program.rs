//! The program under test, and what its `Command` accepts.

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, Command};

use super::word::Word;

/// These run the command that follows them.
const WRAPPERS: [&str; 7] = ["command", "env", "exec", "nohup", "sudo", "watch", "xargs"];

pub(super) struct Program {
    /// With global flags, `--help` and the defaults of each argument filled in.
    built: Command,
    /// As it was given, so that it can still be added to.
    given: Command,
}

/// The two kinds of name that clap can be told to accept a prefix of.
#[derive(Clone, Copy)]
pub(super) enum Name {
    Subcommand,
    LongFlag,
}

impl Program {
    pub(super) fn new(given: Command) -> Self {
        let mut built = given.clone();
        built.build();
        Self { built, given }
    }

    pub(super) fn root(&self) -> &Command {
        &self.built
    }

    /// If `words` run this program, its name and its arguments.
    pub(super) fn invocation<'w>(&self, words: &'w [Word]) -> Option<(&str, &'w [Word])> {
        let is_prefix =
            |text: &str| text != self.built.get_name() && (WRAPPERS.contains(&text) || text.contains('='));
        let words = &words[words.iter().position(|word| !is_prefix(word.text()))?..];
        let mut names = self.built.get_bin_name().into_iter().chain([self.built.get_name()]);
        let (name, arguments) = names.find_map(|name| Some((name, strip_name(words, name)?)))?;
        if name == "cargo" {
            // A Cargo plugin may name its root `cargo`, and then knows none of Cargo's other subcommands.
            self.built
                .find_subcommand(arguments.first()?.text())
                .filter(|found| found.get_name() != "help")?;
        }
        Some((name, arguments))
    }

    /// Whether the subcommand at `path` has `infer_subcommands` or `infer_long_args`.
    ///
    /// clap has no getter for these, but subcommands inherit them. So this adds one that holds nothing but help
    /// flags, and sees whether a prefix reaches such a flag.
    pub(super) fn accepts_prefixes(&self, path: &[&str], kind: Name) -> bool {
        const PROBE: &str = "skills-clap-probe";

        fn add_probe(command: Command, path: &[&str]) -> Command {
            let probe = || Command::new(PROBE).arg(Arg::new(PROBE).long(PROBE).action(ArgAction::Help));
            match path.split_first() {
                None => command.subcommand_negates_reqs(true).subcommand(probe().subcommand(probe())),
                Some((first, rest)) if command.find_subcommand(first).is_some() => {
                    command.mut_subcommand(first, |subcommand| add_probe(subcommand, rest))
                }
                Some(_) => command,
            }
        }

        let mut root = add_probe(self.given.clone(), path);
        root.build();
        let probe =
            path.iter().chain([&PROBE]).try_fold(&root, |command, name| command.find_subcommand(name));
        let arguments: &[&str] = match kind {
            Name::Subcommand => &["skills-clap-p", "--skills-clap-probe"],
            Name::LongFlag => &["--skills-clap-p"],
        };
        let parsed = probe.map(|probe| probe.clone().no_binary_name(true).try_get_matches_from(arguments));
        matches!(parsed, Some(Err(error)) if error.kind() == ErrorKind::DisplayHelp)
    }
}

/// The words after `name`, which may be several words, and may be given as a path.
fn strip_name<'w>(words: &'w [Word], name: &str) -> Option<&'w [Word]> {
    let (given, arguments) = words.split_at_checked(name.split(' ').count())?;
    let (path, rest) = given.split_first()?;
    let file = path.text().rsplit('/').next()?.trim_end_matches(".exe");
    [file].into_iter().chain(rest.iter().map(Word::text)).eq(name.split(' ')).then_some(arguments)
}
