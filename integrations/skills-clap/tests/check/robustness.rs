//! Seeded random input: no panic, and no finding for a command that clap accepts.

use fastrand::Rng;

use crate::support::{mytool, skills};

fn pick<'a>(rng: &mut Rng, pieces: &[&'a str], most: usize) -> Vec<&'a str> {
    (0..rng.usize(..=most)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
}

#[test]
fn what_clap_accepts_has_no_finding_and_an_unknown_name_has_one() {
    use clap::error::ErrorKind::{InvalidSubcommand, InvalidValue, UnknownArgument};

    let starts = ["", "sync", "up", "remote", "remote add", "exec", "plugin", "-v sync", "help"];
    let words = "sync list add git svn json xml files,links x - -- -5 -v -n -nf -c -o -ojson -m -x --verbose --config \
        --format --format=xml --only --color --color=never --pattern --message --tags --quiet --nope";
    let (words, mut accepted, mut found): (Vec<_>, _, _) = (words.split(' ').collect(), 0, 0);
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let line = format!("mytool {} {}", starts[rng.usize(..starts.len())], pick(rng, &words, 3).join(" "));
        let result = skills_clap::check(&skills(&format!("`{line}`")), mytool());
        match mytool().try_get_matches_from(line.split_whitespace()) {
            Ok(_) => {
                assert_eq!(result, Ok(()), "{line}");
                accepted += 1;
            }
            Err(error) if [InvalidSubcommand, InvalidValue, UnknownArgument].contains(&error.kind()) => {
                found += usize::from(result.is_err());
            }
            Err(_) => {}
        }
    }
    assert!(accepted > 400 && found > 400, "{accepted} were accepted, and {found} found");
}

#[test]
fn no_text_causes_a_panic() {
    let pieces = "mytool |mytool sync |--x|-é| | |\n|\r\n|\t|\\|'|\"|`|```sh\n|$(|$((|(|)|${|{|}|[|[[ |]|<|<<E\n|E\n|>|$ |> |\
        - |#|;|&&|=|if |case |日本|<!-- skills:ignore -->|\0";
    let pieces: Vec<&str> = pieces.split('|').chain(["|"]).collect();
    let mut findings = 0;
    for seed in 0..1500 {
        let text = format!("```sh\n{}", pick(&mut Rng::with_seed(seed), &pieces, 24).concat());
        println!("{text:?}");
        if let Err(error) = skills_clap::check(&skills(&text), mytool()) {
            assert!(error.findings().iter().all(|finding| finding.line() <= text.lines().count()));
            findings += 1;
        }
    }
    assert!(findings > 0);
}
