//! The model is told of what a skill counts on and did not run.

use serde_json::json;
use skills_runtime::{Loader, Resource, SkillDiscoveryToolset};

use super::fixture::{Expect, assert_has, billing, open, runtime};

#[tokio::test]
async fn every_way_to_get_the_instructions_says_that_a_command_did_not_run() {
    let builder = || runtime([billing().instructions("Today is !`date`.")]);
    let (plain, discovering) =
        (open(builder().discovery(false)).await, open(builder().discovery(true)).await);
    plain.ok("pay", json!({})).await;
    for text in [
        plain.system_prompt(""),
        plain.activate("billing").await.unwrap(),
        discovering.ok("load_skill", json!({"name": "billing"})).await,
        discovering.ok("load_skill_resource", json!({"name": "billing", "path": "SKILL.md"})).await,
        discovering.active_instructions(),
    ] {
        assert_has(&text, "marks with `!` did not run");
    }
}

#[test]
fn hooks_are_named_even_if_the_warning_is_allowed() {
    let file =
        Resource::new("SKILL.md", "---\nname: a\ndescription: b\nhooks: {Stop: [x]}\n---\nA guard is on.");
    let (set, _) = Loader::new().allow("unsupported-feature").load_files("a", &[file]).unwrap();
    let output = SkillDiscoveryToolset::new(&set).call("load_skill", &json!({"name": "a"}));
    assert_has(output.text(), "A guard is on.\n\n[This skill's hooks did not run");
}
