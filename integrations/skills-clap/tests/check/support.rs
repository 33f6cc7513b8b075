//! A program with a little of everything, and ways to check text against it.

use clap::{Arg, ArgAction, Command};
use skills_runtime::{Skill, SkillSet};

pub(crate) fn switch(long: &'static str) -> Arg {
    Arg::new(long).long(long).action(ArgAction::SetTrue)
}

pub(crate) fn option(long: &'static str) -> Arg {
    Arg::new(long).long(long)
}

pub(crate) fn mytool() -> Command {
    let sync = Command::new("sync").visible_alias("up").alias("push").args([
        switch("dry-run").short('n').alias("pretend"),
        switch("force").short('f').short_alias('y'),
        switch("secret").hide(true),
        option("format").short('o').value_parser(["json", "yaml"]),
        option("only").value_delimiter(',').value_parser(["files", "links"]),
        option("color").num_args(0..=1).require_equals(true).value_parser(["always", "never"]),
        option("message").short('m'),
        option("pattern").allow_hyphen_values(true),
        Arg::new("paths").num_args(0..),
    ]);
    let add = Command::new("add").args([
        Arg::new("kind").value_parser(["git", "http"]),
        Arg::new("url"),
        switch("tags"),
    ]);
    Command::new("mytool")
        .version("1.2.3")
        .args([switch("verbose").short('v').global(true), option("config").short('c')])
        .subcommands([
            sync,
            Command::new("remote").subcommands([add, Command::new("list").alias("ls")]),
            Command::new("exec")
                .args([switch("quiet"), Arg::new("command").num_args(1..).trailing_var_arg(true)]),
            Command::new("plugin").allow_external_subcommands(true).subcommand(Command::new("list")),
        ])
}

pub(crate) fn skills(markdown: &str) -> SkillSet {
    SkillSet::new([Skill::builder("a", "About a.").resource("guide.md", markdown).build().unwrap()]).unwrap()
}

/// `markdown` marks with `^` the start of each word that must be a finding. There must be no other.
#[track_caller]
pub(crate) fn assert_findings_for(command: &Command, markdown: &str) {
    let mut expected = Vec::new();
    for (index, line) in markdown.split('\n').enumerate() {
        let marks = line.chars().enumerate().filter(|&(_, c)| c == '^').enumerate();
        expected.extend(marks.map(|(earlier, (column, _))| (index + 1, column - earlier + 1)));
    }
    let result = skills_clap::check(&skills(&markdown.replace('^', "")), command.clone());
    let findings = result.as_ref().err().into_iter().flat_map(skills_clap::CheckError::findings);
    let found: Vec<_> = findings.map(|finding| (finding.line(), finding.column())).collect();
    assert_eq!(found, expected, "in\n{markdown}\n{result:?}");
}

#[track_caller]
pub(crate) fn assert_findings(markdown: &str) {
    assert_findings_for(&mytool(), markdown);
}

/// Checks each line of `lines` as a script of its own.
#[track_caller]
pub(crate) fn assert_lines_for(command: &Command, lines: &str) {
    for line in lines.lines() {
        assert_findings_for(command, &format!("```sh\n{}\n```", line.trim()));
    }
}

#[track_caller]
pub(crate) fn assert_lines(lines: &str) {
    assert_lines_for(&mytool(), lines);
}
