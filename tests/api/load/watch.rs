//! Reloads. A slow machine may see a state on the way, so each test waits for the one that it expects.

use std::fs;
use std::io::Write;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use skills_runtime::{Watch, WatchBuilder, WatchError};

use super::fixture::{Folder, document, rules, summary};
use crate::support::{set_of, skill};

/// A deadline, so that a failing test does not hang.
const TIMEOUT: Duration = Duration::from_mins(1);

struct Watched {
    watch: Watch,
    /// Each set's summary, or the rules that a failed reload broke.
    events: Receiver<String>,
}

impl Watched {
    fn start(builder: WatchBuilder) -> Self {
        let (reloads, events) = mpsc::channel();
        let errors = reloads.clone();
        let builder = builder.on_reload(move |skills, _| drop(reloads.send(summary(skills))));
        let builder = builder.on_error(move |error| match error {
            WatchError::Load(error) => drop(errors.send(rules(error.diagnostics()).join(" "))),
            other => drop(errors.send(other.to_string())),
        });
        Self { watch: builder.start().unwrap(), events }
    }

    #[track_caller]
    fn wait_for(&self, expected: &str) {
        let mut seen = Vec::new();
        while seen.last().is_none_or(|last| last != expected) {
            let Ok(event) = self.events.recv_timeout(TIMEOUT) else { panic!("only saw {seen:?}") };
            seen.push(event);
        }
    }
}

#[test]
fn edits_new_skills_and_saves_by_rename_are_seen() {
    let folder = Folder::new();
    let watched = Watched::start(Watch::builder(folder.skill("a", "1").root()));
    assert_eq!(summary(&watched.watch.current()), "a=1");
    for body in ["2", "3"] {
        folder.write("a/.SKILL.md.tmp", document("a", "", body));
        fs::rename(folder.join("a/.SKILL.md.tmp"), folder.join("a/SKILL.md")).unwrap();
        watched.wait_for(&format!("a={body}"));
    }
    folder.skill("deep/down/b", "1");
    watched.wait_for("a=3 b=1");
    folder.write("deep/down/b/notes.md", "");
    watched.wait_for("a=3 b=1");
    assert_eq!(watched.watch.current().find("b").unwrap().resources().len(), 1);
}

#[test]
fn a_broken_edit_keeps_the_last_good_set_and_says_why() {
    let folder = Folder::new();
    let watched = Watched::start(Watch::builder(folder.skill("a", "1").skill("b", "1").root()));
    folder.skill("a", "[see](gone.md)").skill("b", "2");
    watched.wait_for("broken-link");
    assert_eq!(summary(&watched.watch.current()), "a=1 b=1");
    assert!(watched.watch.error().unwrap().to_string().contains("gone.md"));

    folder.skill("a", "1");
    watched.wait_for("a=1 b=2");
    assert!(watched.watch.error().is_none());
}

#[test]
fn the_folder_can_be_deleted_and_made_again() {
    let folder = Folder::new();
    let watched = Watched::start(Watch::builder(folder.skill("skills/a", "1").join("skills")));
    folder.remove("skills");
    watched.wait_for("no-skills");
    assert_eq!(summary(&watched.watch.current()), "a=1");
    folder.skill("skills/a", "2");
    watched.wait_for("a=2");

    folder.remove("skills");
    folder.skill("skills/a", "3");
    watched.wait_for("a=3");
    folder.skill("skills/a", "4");
    watched.wait_for("a=4");
}

#[cfg(unix)]
fn point(folder: &Folder, link: &str, target: &str) {
    std::os::unix::fs::symlink(target, folder.join("..link")).unwrap();
    fs::rename(folder.join("..link"), folder.join(link)).unwrap();
}

#[cfg(unix)]
#[test]
fn a_kubernetes_volume_can_be_updated() {
    let folder = Folder::new();
    point(folder.skill("..1/a", "1"), "..data", "..1");
    point(&folder, "a", "..data/a");
    let watched = Watched::start(Watch::builder(folder.root()));
    for version in [2, 3] {
        folder.skill(&format!("..{version}/a"), &version.to_string());
        point(&folder, "..data", &format!("..{version}"));
        // The old version is still there, and must not count as a second `a`.
        watched.wait_for(&format!("a={version}"));
        folder.remove(&format!("..{}", version - 1));
    }
}

#[cfg(unix)]
#[test]
fn a_link_above_the_folder_can_be_pointed_elsewhere() {
    let folder = Folder::new();
    point(folder.skill("blue/skills/a", "1").skill("green/skills/a", "2"), "current", "blue");
    let watched = Watched::start(Watch::builder(folder.join("current/skills")));
    point(&folder, "current", "green");
    watched.wait_for("a=2");
    folder.skill("green/skills/a", "3");
    watched.wait_for("a=3");
}

#[test]
fn built_ins_show_wherever_the_folder_has_nothing() {
    let (folder, built_in) = (Folder::new(), set_of([skill("a").instructions("built")]));
    let watched = Watched::start(Watch::builder(folder.join("skills")).over(&built_in));
    watched.wait_for("a=built");
    folder.skill("skills/a", "mine").skill("skills/b", "mine");
    watched.wait_for("a=mine b=mine");
    folder.remove("skills/a");
    watched.wait_for("a=built b=mine");
    folder.remove("skills");
    watched.wait_for("a=built");
}

#[test]
fn a_broken_folder_can_be_watched_only_over_built_ins() {
    let (folder, built_in) = (Folder::new(), set_of([skill("a")]));
    let builder = || Watch::builder(folder.write("b/SKILL.md", "broken").root());
    assert!(matches!(builder().start(), Err(WatchError::Load(_))));
    let watched = Watched::start(builder().over(&built_in));
    watched.wait_for("a=Rules of a.");
    watched.wait_for("missing-frontmatter");
    assert_eq!(watched.watch.current(), built_in);
}

#[test]
fn a_callback_that_panics_does_not_end_the_watch() {
    let (folder, (reloads, events)) = (Folder::new(), mpsc::channel());
    let builder = Watch::builder(folder.skill("a", "1").root()).on_reload(move |skills, _| {
        reloads.send(summary(skills)).unwrap();
        assert_ne!(summary(skills), "a=2");
    });
    let watched = Watched { watch: builder.start().unwrap(), events };
    for body in ["2", "3"] {
        folder.skill("a", body);
        watched.wait_for(&format!("a={body}"));
    }
}

#[test]
fn dropping_the_watch_ends_its_thread() {
    let folder = Folder::new();
    let Watched { watch, events } = Watched::start(Watch::builder(folder.skill("a", "1").root()));
    assert_eq!(events.try_recv().unwrap(), "a=1");
    drop(watch);
    assert_eq!(events.recv_timeout(TIMEOUT), Err(RecvTimeoutError::Disconnected));
}

#[test]
fn a_file_that_is_written_without_pause_does_not_hold_up_a_reload() {
    let folder = Folder::new();
    let watched = Watched::start(Watch::builder(folder.skill("a", "1").write("a/log", "x").root()));
    let (stop, stopped) = mpsc::channel::<()>();
    let log = folder.join("a/log");
    let writer = std::thread::spawn(move || {
        while stopped.recv_timeout(Duration::from_millis(10)) == Err(RecvTimeoutError::Timeout) {
            fs::File::options().write(true).open(&log).unwrap().write_all(b"y").unwrap();
        }
    });
    folder.skill("a", "2");
    watched.wait_for("a=2");
    drop(stop);
    writer.join().unwrap();
}
