//! How words are matched against clap's tree.

use clap::builder::{BoolishValueParser, FalseyValueParser};
use clap::{Arg, Command};

use crate::support::{assert_lines, assert_lines_for, mytool, option, switch};

#[test]
fn subcommands_and_their_aliases() {
    assert_lines(
        "mytool
        mytool up ^--nope
        mytool push --force
        mytool remote ls
        mytool ^snyc --whatever
        mytool ^syn
        mytool remote ^sync
        mytool help remote ls
        mytool remote help ^ad
        mytool plugin anything --goes
        mytool plugin list ^--nope
        mytool plugin ^--nope
        mytool sync remote surplus words",
    );
}

#[test]
fn long_flags() {
    assert_lines(
        "mytool --version --help
        mytool --verbose remote --verbose list --verbose
        mytool --config remote sync --pretend --secret
        mytool sync ^--config x
        mytool sync ^--version
        mytool ^--force sync --force
        mytool sync ^--dry ^--forse=1 x ^--nope
        mytool ^--cfg x.toml sync ^--nope
        mytool sync --message=--nope --pattern --nope
        mytool sync --message ^--nope
        mytool sync --message
        mytool sync -- --nope
        mytool exec --quiet ls --all
        mytool exec ^--loud ls --all",
    );
}

#[test]
fn short_flags() {
    assert_lines(
        "mytool -vc file sync -nfyv -h
        mytool sync -mxyz -m=x -nm text - -5
        mytool sync -nojson -o=yaml -no json
        mytool sync ^-nxf
        mytool sync ^-noxml -fo ^xml
        mytool sync ^-dry-run",
    );
    let digit = Command::new("t").args([switch("one").short('1'), Arg::new("kind").value_parser(["a"])]);
    assert_lines_for(&digit, "t -1 a\nt -1 ^b");
}

#[test]
fn enumerated_values() {
    assert_lines(
        "mytool sync --format json --format=yaml --format 'json' --only files,links --format json/yaml
        mytool sync --format ^xml ^--format=xml --format ^\"Json\"
        mytool sync --only ^files,dirs
        mytool sync --color sometimes --color=never ^--color=sometimes
        mytool remote add git svn
        mytool remote add --tags ^svn git",
    );
}

#[test]
fn a_value_is_accepted_if_its_parser_accepts_it() {
    let command = Command::new("t").args([
        option("any").value_parser(FalseyValueParser::new()),
        option("bool").value_parser(BoolishValueParser::new()),
        option("case").value_parser(["json"]).ignore_case(true),
    ]);
    assert_lines_for(&command, "t --any maybe --bool Yes --case Json\nt --bool ^maybe");
}

#[test]
fn no_parser_of_free_text_is_run() {
    let parser = |_: &str| -> Result<String, String> { panic!("a parser ran") };
    let command = Command::new("t")
        .infer_long_args(true)
        .args([option("file").value_parser(parser).global(true), Arg::new("word").value_parser(parser)]);
    assert_lines_for(&command, "t --fi x y");
}

#[test]
fn prefixes_count_where_the_program_infers_them() {
    assert_lines_for(&mytool().infer_subcommands(true), "mytool rem li\nmytool sy ^--dry");
    assert_lines_for(&mytool().infer_long_args(true), "mytool sync --dry --form ^xml\nmytool ^sy");
    let in_one = mytool().mut_subcommand("remote", |remote| remote.infer_long_args(true));
    assert_lines_for(&in_one, "mytool remote add --ta\nmytool sync ^--dry");
}

#[test]
fn positionals_beside_subcommands() {
    let command = Command::new("t").arg(Arg::new("file")).subcommand(Command::new("run").arg(switch("fast")));
    assert_lines_for(&command, "t notes\nt notes run --fast\nt notes ^rnu\nt run ^--slow\nt <what> --fast");
    let command = command.args_conflicts_with_subcommands(true).arg(switch("all"));
    assert_lines_for(&command, "t notes run --all");
}

#[test]
fn positionals_that_take_flags_or_shift() {
    let kind = Arg::new("kind").value_parser(["a", "b"]);
    let hyphens =
        Command::new("t").args([kind.clone(), Arg::new("rest").num_args(1..).allow_hyphen_values(true)]);
    assert_lines_for(&hyphens, "t a --any -x\nt ^--any");
    let missing =
        Command::new("t").allow_missing_positional(true).args([kind.clone(), Arg::new("to").required(true)]);
    assert_lines_for(&missing, "t somewhere");
    let last = Command::new("t").args([kind.num_args(1..).required(true), Arg::new("to").required(true)]);
    assert_lines_for(&last, "t a b somewhere");
}

#[test]
fn flags_with_several_values() {
    let command = Command::new("t")
        .args([option("pair").num_args(2).value_parser(["a", "b"]), option("level").num_args(0..=1)])
        .arg(option("exec").num_args(1..).allow_hyphen_values(true).value_terminator(";"))
        .subcommand(Command::new("run").arg(switch("fast")));
    assert_lines_for(
        &command,
        r"t --pair a ^c run --fast
        t --level run --fast
        t --exec ls --all \; ^--all
        t --exec <command> --all",
    );
}

#[test]
fn subcommands_that_are_flags() {
    let sync = Command::new("sync").short_flag('S').long_flag("sync").arg(switch("search").short('s'));
    assert_lines_for(&Command::new("t").subcommand(sync), "t -Ss\nt --sync --search\nt ^-Sx");
}

#[test]
fn a_cargo_plugin_in_either_form() {
    let by_bin_name = mytool().name("cargo-my").bin_name("cargo my");
    assert_lines_for(&by_bin_name, "cargo build --release\ncargo my ^snyc\ncargo-my sync ^--nope");
    let by_subcommand = Command::new("cargo").subcommand(mytool().name("my"));
    assert_lines_for(
        &by_subcommand,
        "cargo build --release\ncargo --locked test\ncargo help test\ncargo my ^snyc",
    );
}
