//! Different functions with one name.

use serde_json::json;
use skills_runtime::{Activation, SkillBuilder, Tool};

use super::fixture::{Expect, context, open, runtime};
use crate::support::{set_of, skill};

/// A tool called `find`, whose description and answer are `text`.
pub(super) fn find(text: &'static str) -> Tool {
    Tool::blocking("find", text, move |_, ()| Ok::<_, String>(text))
}

fn bringing(name: &'static str) -> SkillBuilder {
    skill(name).tool(find(name))
}

#[tokio::test]
async fn a_disabled_skills_function_never_runs_in_place_of_another() {
    let admin = || bringing("admin").enabled(|_| false);
    for (runtime, expected) in [
        (runtime([admin(), bringing("public")]), "public"),
        (runtime([bringing("admin").hidden(true), bringing("public")]), "public"),
        (runtime([admin()]).tool(find("own")), "own"),
        (runtime([admin(), skill("public").allowed_tool("find")]).skill_tool(find("shared")), "shared"),
        (runtime([admin(), bringing("hidden").hidden(true), skill("public").allowed_tool("find")]), "hidden"),
        (runtime([bringing("admin"), bringing("public")]), "admin"),
    ] {
        let session = open(runtime).await;
        assert_eq!(session.tools()[0].description(), expected);
        assert_eq!(session.ok("find", json!({})).await, expected);
    }
}

#[tokio::test]
async fn nor_does_that_of_a_skill_that_is_not_loaded_or_was_removed() {
    let builder = || runtime([bringing("admin"), bringing("public")]);
    let session = open(builder().activation(Activation::OnLoad)).await;
    session.ok("load_skill", json!({"name": "public"})).await;
    assert_eq!(session.ok("find", json!({})).await, "public");

    let runtime = runtime([bringing("admin")]).build().unwrap();
    let session = runtime.session_with(context(), &set_of([bringing("public")])).await.unwrap();
    assert_eq!(session.ok("find", json!({})).await, "public");
}

#[tokio::test]
async fn removing_a_skill_does_not_put_its_function_in_place_of_the_programs() {
    let runtime = runtime([bringing("admin").enabled(|_| false)]).tool(find("own")).build().unwrap();
    runtime.replace_skills(&set_of([skill("other").hidden(true)])).unwrap();
    assert_eq!(runtime.session(context()).await.ok("find", json!({})).await, "own");
}
