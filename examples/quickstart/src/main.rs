//! Embeds four skills, prints the prompt, and makes the calls that a model would.

use skills_runtime::serde_json::json;
use skills_runtime::{SkillDiscoveryToolset, skills};

skills!(enum Catalog = "skills");

fn main() {
    let toolset = SkillDiscoveryToolset::new(Catalog::set());
    println!("== The system prompt\n{}", toolset.prompt("You are a careful engineer."));

    for (tool, arguments) in [
        ("list_skills", json!({"tag": "review"})),
        ("load_skill", json!({"name": "code-reveiw"})),
        ("load_skill", json!({"name": "code-review"})),
        ("load_skill_resource", json!({"name": "code-review", "path": "references/severity.md"})),
    ] {
        let output = toolset.call(tool, &arguments);
        let label = if output.is_error() { "error: " } else { "" };
        println!("\n== {tool} {arguments}\n{label}{}", output.text().trim_end());
    }

    // Delete this skill's folder, and this line stops compiling.
    let triage = Catalog::IncidentTriage.skill();
    println!("\n== What the program knows of {}\n{:?}", triage.name(), triage.governance());
    for item in triage.checklist() {
        println!("[ ] {}", item.text());
    }
}
