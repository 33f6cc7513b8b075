//! Installs by several processes at once, which are then killed.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::{env, thread};

use skills_runtime::{InstallOutcome, Loader, SkillSet};

use super::fixture::Folder;
use crate::support::{set_of, skill};

/// Set for a copy of this test that is to install, and says where.
const TARGET: &str = "SKILLS_TEST_INSTALL_TARGET";

fn version(number: usize) -> SkillSet {
    let files = |name| (0..4).fold(skill(name), |s, file| s.resource(format!("{number}/{file}"), "text"));
    set_of(["a", "b"].map(files))
}

/// Ends when it is killed, or nobody reads what it prints.
fn keep_installing(target: &str) {
    for number in (0..3).cycle() {
        let report = version(number).install(target).unwrap();
        // A mixture of two versions would look like the user's work.
        assert!(report.iter().all(|skill| skill.outcome() != InstallOutcome::Kept));
        println!("installed");
    }
}

#[test]
fn neither_a_concurrent_install_nor_a_kill_leaves_half_a_skill() {
    if let Ok(target) = env::var(TARGET) {
        return keep_installing(&target);
    }
    let folder = Folder::new();
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
    command.env(TARGET, folder.root()).stdout(Stdio::piped());

    for round in 1..=4 {
        let mut installers = [(); 3].map(|()| command.spawn().unwrap());
        let installs = installers.each_mut().map(|installer| {
            let lines = BufReader::new(installer.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
            lines.filter(|line| line.ends_with("installed")).take(round).count()
        });
        let exits = installers.each_mut().map(|installer| installer.try_wait().unwrap());
        for mut installer in installers {
            installer.kill().unwrap();
            installer.wait().unwrap();
        }
        assert_eq!((installs, exits), ([round; 3], [None; 3]));

        let (left, diagnostics) = Loader::new().load_partial(folder.root());
        assert_eq!(diagnostics, []);
        for skill in &left {
            assert!((0..3).any(|number| version(number).find(skill.name()) == Some(skill)), "{skill:?}");
        }
    }
    version(3).install(folder.root()).unwrap();
    assert_eq!(SkillSet::from_directory(folder.root()).unwrap(), version(3));
    assert!(!folder.join(".skills-install").exists());
}
