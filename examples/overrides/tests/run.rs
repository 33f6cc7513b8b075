//! Runs the example while a user edits its folder.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

/// A deadline, so that a failing test does not hang.
const TIMEOUT: Duration = Duration::from_mins(1);

#[test]
fn edits_show_while_it_runs_and_outlast_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let review = folder.path().join("code-review/SKILL.md");
    let mut command = Command::new(env!("CARGO_BIN_EXE_overrides"));
    let mut child = command.arg(folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
    thread::spawn(move || BufReader::new(stdout).lines().try_for_each(|line| sender.send(line.unwrap())));
    let wait_for = |text: &str| while !lines.recv_timeout(TIMEOUT).expect(text).contains(text) {};

    wait_for("code-review (built in): Review a change for bugs.");
    wait_for("Watching.");
    let edited = fs::read_to_string(&review).unwrap().replace("for bugs", "for style");
    fs::write(&review, &edited).unwrap();
    wait_for("code-review (yours): Review a change for style.");
    wait_for("commit-messages (built in)");

    fs::write(&review, edited.replace("name: code-review", "name: review")).unwrap();
    wait_for("[name-mismatch]");
    wait_for("The last good skills stay in use.");
    fs::write(&review, edited).unwrap();
    wait_for("code-review (yours)");

    // This closes its standard input.
    assert!(child.wait().unwrap().success());
    let again = String::from_utf8(command.stdin(Stdio::null()).output().unwrap().stdout).unwrap();
    assert!(again.starts_with("Kept: ") && again.contains("(yours): Review a change for style."), "{again}");
}
