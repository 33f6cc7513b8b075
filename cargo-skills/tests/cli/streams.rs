//! Colour, pipes, and text that a terminal would obey.

use std::io;

use crate::project::{Project, Run, mixed};

const ANSWERING: [&[&str]; 7] = [
    &["check"],
    &["check", "--format", "github"],
    &["check", "--format", "json"],
    &["list"],
    &["list", "--format", "json"],
    &["search", "skills", "refund"],
    &["search", "skills", "refund", "--format", "json"],
];

#[test]
fn no_color_wins_over_forced_colour() {
    let project = mixed();
    for call in [["check"], ["list"], ["--help"]] {
        let plain = project.run(&call);
        assert!(!plain.stdout.contains('\x1b') && !plain.stderr.contains('\x1b'), "{plain:?}");

        let mut forced = project.command(&call);
        assert!(Run::of(forced.env("CLICOLOR_FORCE", "1")).stdout.contains("\x1b["), "{call:?}");
        assert_eq!(Run::of(forced.env("NO_COLOR", "1")), plain);
    }
}

#[test]
fn a_closed_pipe_changes_neither_the_status_nor_the_remarks() {
    let project = mixed();
    for call in ANSWERING.into_iter().chain([&["explain"][..], &["--help"]]) {
        let closed = || io::pipe().unwrap().1;
        let open = project.run(call);
        assert_eq!(Run::of(project.command(call).stdout(closed()).stderr(closed())).code, open.code);
        assert_eq!(Run::of(project.command(call).stdout(closed())), Run { stdout: String::new(), ..open });
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_answer_that_cannot_be_written_is_a_failure() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    Run::of(mixed().command(&["list"]).stdout(full)).exits(2).remarks("cannot write the output");
}

const CONTROLS: [char; 8] = ['\x1b', '\x07', '\x08', '\r', '\x7f', '\u{9b}', '\u{202e}', '\u{2028}'];

#[test]
fn control_characters_are_never_printed_raw() {
    let raw = String::from_iter(CONTROLS);
    let escaped = r"\e\a\b\r\x7f\x9b\u202e\L";
    let mut project = Project::new()
        .skill("escaped", &format!("\"Refund {escaped}.\""), "")
        .skill("raw", &format!("Refund {raw}."), "")
        .skill("linking", "Refund.", &format!("{raw} [a](gone.md)"))
        .file("skills/named/SKILL.md", &format!("---\nname: \"a{escaped}\"\ndescription: Refund.\n---\n"));
    if cfg!(unix) {
        project = project.file(&format!("skills/a{raw}/SKILL.md"), "---\nname: a\ndescripton: b\n---\n");
    }
    for call in ANSWERING.into_iter().chain([&["check", "--fix"][..]]) {
        // With colour on, nothing strips escape sequences on the way out.
        let run = Run::of(project.command(call).env("CLICOLOR_FORCE", "1"));
        assert!(run.stdout.contains("raw") || run.stderr.contains("raw"), "{run:?}");
        let without_colour = (run.stdout + &run.stderr).replace("\x1b[", "");
        assert!(!without_colour.contains(CONTROLS), "{call:?}: {without_colour:?}");
    }
}

#[test]
fn json_gives_control_characters_back() {
    let project = Project::new().skill("a", r#""x\e\x9b\u202ey""#, "");
    let list = |flags: &[&str]| project.run(&[&["list", "--format", "json"], flags].concat());
    list(&[]).remarks("left out `a`");
    assert_eq!(list(&["--allow", "hidden-text"]).json()[0]["description"], "x\x1b\u{9b}\u{202e}y");
}
