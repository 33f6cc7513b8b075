//! A tool that teaches coding agents to use it. Try `cargo run -p cli-with-skills -- skills install --dry-run`.

use std::collections::HashSet;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use skills_runtime::{SkillSet, skills};

static SKILLS: SkillSet = skills!("skills");

/// Counts words and lines
#[derive(Parser)]
#[command(name = "tally")]
enum Cli {
    /// Count the words or lines of a text
    Count {
        text: String,
        #[arg(long, default_value = "words")]
        unit: Unit,
        /// Count repeats only once
        #[arg(long)]
        unique: bool,
    },
    Skills(skills_clap::SkillsCommand),
}

#[derive(Clone, ValueEnum)]
enum Unit {
    Words,
    Lines,
}

fn main() -> ExitCode {
    match Cli::parse() {
        Cli::Skills(command) => command.run("tally", &SKILLS),
        Cli::Count { text, unit, unique } => {
            let parts: Vec<&str> = match unit {
                Unit::Words => text.split_whitespace().collect(),
                Unit::Lines => text.lines().collect(),
            };
            println!("{}", if unique { parts.iter().collect::<HashSet<_>>().len() } else { parts.len() });
            if let Some(reminder) = skills_clap::reminder("tally", &SKILLS) {
                eprintln!("note: {reminder}");
            }
            ExitCode::SUCCESS
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::{Cli, SKILLS};

    #[test]
    fn skills_match_the_command_line() {
        skills_clap::check(&SKILLS, Cli::command()).unwrap();
    }

    /// What the test above says once a flag is renamed.
    #[test]
    fn a_renamed_flag_is_found_at_its_line() {
        let renamed =
            Cli::command().mut_subcommand("count", |count| count.mut_arg("unique", |arg| arg.long("uniq")));
        assert_eq!(
            skills_clap::check(&SKILLS, renamed).unwrap_err().findings()[0].to_string(),
            "tally/SKILL.md:10:15: `tally count` has no flag `--unique`; the nearest is `--uniq`"
        );
    }
}
