//! The subcommand in a program whose global flags have the same names as its own.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use skills_runtime::{Skill, SkillSet};

#[derive(Parser)]
struct Cli {
    #[arg(long, global = true, default_value_t = 80)]
    format: u8,
    #[arg(long, short, global = true, default_value = "elsewhere")]
    dir: String,
    #[arg(long, global = true)]
    dry_run: bool,
    #[arg(long = "force", short = 'f', global = true)]
    overwrite: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Skills(skills_clap::SkillsCommand),
}

#[test]
fn flags_with_values_stay_apart_and_dry_run_is_shared() {
    Cli::command().debug_assert();
    let skills = SkillSet::new([Skill::builder("a", "About a.").build().unwrap()]).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for (global, is_written) in [("--dry-run", false), ("--format=80", true)] {
        let dir = folder.path().to_str().unwrap();
        let cli = Cli::parse_from(["t", global, "skills", "install", "--format", "json", "--dir", dir]);
        assert_eq!((cli.format, cli.dir.as_str()), (80, "elsewhere"));
        let Command::Skills(command) = cli.command;
        assert_eq!(command.run("t", &skills), ExitCode::SUCCESS);
        assert_eq!(folder.path().join("a").exists(), is_written);
    }
}
