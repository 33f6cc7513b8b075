//! Commands that meet a full disk, or are killed while they write.

use std::fs;

use crate::project::{BINARY, Project, Run};

/// With a limit of zero on a file's size, the first write kills the process.
const KILLED: &str = "ulimit -c 0; ulimit -f 0";

/// If that signal is ignored, the write fails as it does on a full disk.
const DISK_FULL: &str = "trap '' XFSZ; ulimit -f 0";

fn run_under(limits: &str, project: &Project, arguments: &[&str]) -> Run {
    let script = format!("{limits}; exec \"$0\" \"$@\"");
    Run::of(project.program("sh").args(["-c", &script, BINARY]).args(arguments))
}

fn count(project: &Project, folder: &str) -> usize {
    fs::read_dir(project.path(folder)).unwrap().count()
}

#[test]
fn what_a_killed_fix_leaves_is_no_part_of_the_skill_and_goes_with_the_next() {
    let text = "---\nname: Tea\ndescription: Brew tea.\n---\n";
    let project = Project::new().file("skills/tea/SKILL.md", text);
    assert_eq!(run_under(KILLED, &project, &["check", "--fix"]).code, None);
    assert_eq!((project.read("skills/tea/SKILL.md").as_str(), count(&project, "skills/tea")), (text, 2));

    let loader = skills_runtime::Loader::new().lenient(true);
    let (set, _) = loader.load(project.path("skills")).unwrap();
    assert_eq!(set.find("tea").unwrap().resources().len(), 0);
    project.run(&["check", "--fix"]).exits(0);
    assert_eq!(count(&project, "skills/tea"), 1);
}

#[test]
fn new_can_be_tried_again() {
    let full = Project::new();
    run_under(DISK_FULL, &full, &["new", "tea"]).exits(2).remarks("cannot create");
    assert_eq!(count(&full, ""), 0);
    let killed = Project::new();
    assert_eq!(run_under(KILLED, &killed, &["new", "tea"]).code, None);

    for project in [full, killed] {
        project.run(&["new", "tea"]).exits(0);
        assert_eq!(count(&project, "skills/tea"), ["SKILL.md", "evals"].len());
    }
}

#[test]
fn new_never_cuts_the_crates_files_short() {
    let package = "[package]\nname = \"agent\"\n";
    for manifest in [package, &format!("{package}[build-dependencies]\nskills-build = \"1\"\n")] {
        let project = Project::new().file("Cargo.toml", manifest);
        run_under(DISK_FULL, &project, &["new", "tea", "--build-script"]).exits(2);
        assert_eq!((project.read("Cargo.toml").as_str(), count(&project, "")), (manifest, 1));
        project.run(&["new", "tea", "--build-script"]).exits(0);
        assert!(project.read("build.rs").contains("pack(\"skills\")"));
    }
}
