//! `cargo skills skill`, which installs this program's own skill.

use crate::project::{Project, each};

#[test]
fn its_own_skill_installs_and_passes_its_own_check() {
    let project = Project::new();
    project.run(&["skill", "status", "--dir", "agent"]).exits(1);
    project.run(&["skill", "install", "--dir", "agent"]).exits(0);

    let status = project.run(&["skills", "skills", "status", "--dir=agent", "--format=json"]).exits(0).json();
    assert_eq!(each(&status, "name"), ["writing-skills"]);
    let report = project.run(&["check", "agent", "--format=json"]).exits(0).json();
    assert_eq!(report["diagnostics"], serde_json::json!([]));
}
