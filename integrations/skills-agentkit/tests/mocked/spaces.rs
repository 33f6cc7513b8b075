//! A Skill Space as a source.

use serde_json::json;
use skills_agentkit::SkillSpace;
use skills_agentkit_mock::{Fault, Mock, SPACE, zip_of};
use skills_runtime::{Context, Resource, Source, SourceError, Tool};

use crate::support::{answering, assert_fails, call, kit, mock, names, runtime, skill, space};

const LIST: &str = "ListSkillsBySkillSpace";

fn with(names: &[&str]) -> Mock {
    let mock = mock();
    for name in names {
        mock.publish(&skill(name).resource("notes.md", "Some notes.").build().unwrap());
    }
    mock
}

#[tokio::test]
async fn all_pages_are_listed_and_each_zip_is_fetched_once() {
    let mock = with(&["a", "b", "c", "d", "潮汐"]);
    let runtime = runtime([]).build_from(space(&mock)).await.unwrap();
    let session = runtime.session(Context::new()).await;
    assert!(session.system_prompt("").contains("All about 潮汐."));
    assert_eq!((mock.requests(LIST).len(), mock.requests("GetObject").len()), (3, 5));

    assert!(
        call(&session, "load_skill", json!({"name": "潮汐"})).await.unwrap().contains("Be good at 潮汐.")
    );
    let notes = call(&session, "load_skill_resource", json!({"name": "潮汐", "path": "notes.md"})).await;
    assert_eq!(notes.unwrap(), "Some notes.");
    assert_eq!((mock.requests("GetObject").len(), mock.refusals().len()), (5, 0));
}

#[tokio::test]
async fn a_skill_is_the_listed_version_until_a_refresh_finds_another() {
    let mock = with(&["a", "b"]);
    let space = space(&mock);
    space.load_skill("b").await.unwrap();
    mock.publish(&skill("a").instructions("New.").build().unwrap());
    assert_eq!(space.load_instructions("a").await.unwrap(), "Be good at a.");
    assert!(matches!(space.load_skill("c").await, Err(SourceError::UnknownSkill(_))));

    space.refresh().await.unwrap();
    assert_eq!(space.load_all().await.unwrap().find("a").unwrap().instructions(), "New.");
    assert_eq!(mock.requests("GetObject").len(), 3);
}

#[tokio::test]
async fn a_failed_listing_is_an_error_and_a_reload_keeps_the_last_good_one() {
    let mock = with(&["a", "b", "c"]);
    let served = runtime([]).build_from(space(&mock)).await.unwrap();
    let item = |id| json!({"SkillId": id, "SkillName": "x"});
    for (faults, error) in [
        (vec![Fault::Error(403, "AccessDenied")], "AccessDenied"),
        (vec![Fault::Error(200, "AccessDenied")], "AccessDenied"),
        (vec![Fault::None, Fault::Status(500)], "HTTP status 500"),
        (vec![Fault::Status(200)], "cannot be used"),
        (vec![Fault::Body(json!({}))], "missing field `Result`"),
        (vec![answering(json!({}))], "missing field `TotalCount`"),
        (vec![answering(json!({"TotalCount": 1}))], "ends after 0 of 1"),
        (vec![answering(json!({"TotalCount": 2, "Items": [item("1")]})); 2], "ends after 1 of 2"),
        (vec![Fault::None, answering(json!({"TotalCount": 2}))], "changed while it was listed"),
        (vec![answering(json!({"TotalCount": 2, "Items": [item("1"), item("2")]}))], "two skills are named"),
    ] {
        mock.inject(LIST, faults.iter().chain(&faults).cloned());
        assert_fails(space(&mock).list_frontmatters().await, error);
        assert_fails(served.refresh().await, error);
        assert_eq!(served.skills().len(), 3);
    }
    assert!(served.session(Context::new()).await.activate("c").await.unwrap().contains("Be good at c."));
    assert_fails(SkillSpace::new(&kit(&mock, &[]), "ss-other").unwrap().load_all().await, "NotFound");
    assert_eq!(names(&space(&with(&[]))).await, [""; 0]);
}

#[tokio::test]
async fn a_deleted_skill_is_unknown_and_does_not_take_the_others_with_it() {
    let mock = with(&["a", "b", "c", "d"]);
    let policy = ("SKILL_SPACE_POLICY", r#"{"mode": "deny", "ids": ["s-d"]}"#);
    let space = SkillSpace::new(&kit(&mock, &[policy]), SPACE).unwrap();
    space.load_skill("a").await.unwrap();
    mock.delete("b");
    assert!(matches!(space.load_skill("b").await, Err(SourceError::UnknownSkill(name)) if name == "b"));

    space.refresh().await.unwrap();
    assert_eq!(space.load_all().await.unwrap().names().collect::<Vec<_>>(), ["a", "c"]);
    assert_eq!((mock.requests("GetObject").len(), mock.refusals().len()), (2, 0));

    for (fault, error) in [
        (Fault::Error(403, "AccessDenied"), "AccessDenied"),
        (answering(json!({"TosPath": "a.zip"})), "names no skill and version"),
    ] {
        mock.inject("GetSkillInfo", [fault]);
        assert_fails(space.refresh().await, error);
        assert_eq!(names(&space).await, ["a", "c"]);
    }
}

#[tokio::test]
async fn a_failed_download_is_tried_again_on_the_next_use() {
    let mock = with(&["a"]);
    let space = space(&mock);
    for (bucket, path, error) in [
        ("mock-skills", "gone.zip", "NoSuchKey"),
        ("a/b", "a.zip", "bucket or path is not valid"),
        ("mock-skills", "../a.zip", "bucket or path is not valid"),
    ] {
        mock.inject("GetSkillVersion", [answering(json!({"BucketName": bucket, "TosPath": path}))]);
        assert_fails(space.load_skill("a").await, error);
    }
    assert_eq!(mock.requests("GetObject").len(), 1);
    assert_eq!(space.load_skill("a").await.unwrap().name(), "a");
}

#[tokio::test]
async fn a_private_installation_downloads_by_link() {
    let mock = with(&["a"]);
    let space = SkillSpace::new(&kit(&mock, &[("AGENTKIT_CLOUD_PROVIDER", "vestack")]), SPACE).unwrap();
    assert_eq!(space.load_instructions("a").await.unwrap(), "Be good at a.");
    assert_eq!(
        mock.requests("GenTempTosObjectDownloadUrl"),
        [json!({"SkillId": "s-a", "SkillVersion": "v1"})]
    );
}

#[test]
fn a_path_is_never_taken_for_an_id() {
    let mock = mock();
    for text in ["skils", "./skills", "/home/a/ss-b", "ss-a/b", r"ss-a\b", "ss-a.zip", "~", "ss-", "sp-1"] {
        assert_fails(SkillSpace::new(&kit(&mock, &[]), text), "is not the id of a Skill Space");
    }
    assert_fails(kit(&mock, &[("SKILL_SPACE_ID", "ss-demo,skils")]).skill_spaces(), "\"skils\"");
}

#[tokio::test]
async fn spaces_merge_and_the_policy_picks_among_their_skills() {
    let mock = with(&["a", "b"]);
    let zip = zip_of([Resource::new("SKILL.md", "---\nname: b\ndescription: Later.\n---\nLater.")]);
    mock.publish_zip("ss-later", "b", "Later.", zip);
    for (policy, expected, b) in [
        (r#"{"spaces": {}}"#, &["a", "b"][..], Some("Later.")),
        (r#"{"mode": "allow", "ids": ["s-b"]}"#, &["b"], Some("Later.")),
        (r#"{"mode": "deny", "ids": ["s-b"]}"#, &["a"], None),
        (r#"{"spaces": {"ss-later": {"mode": "allow", "ids": []}}}"#, &["a", "b"], Some("Be good at b.")),
    ] {
        let vars = [("SKILL_SPACE_ID", "ss-demo, ss-later,"), ("SKILL_SPACE_POLICY", policy)];
        let spaces = kit(&mock, &vars).skill_spaces().unwrap();
        assert_eq!(names(&spaces).await, expected);
        assert_eq!(spaces.load_instructions("b").await.ok().as_deref(), b);
    }
}

#[tokio::test]
async fn a_skills_tools_and_visibility_count_though_another_skill_is_broken() {
    let mock = mock();
    mock.publish(&skill("billing").allowed_tool("refund").build().unwrap());
    mock.publish(&skill("payroll").hidden(true).build().unwrap());
    mock.publish_zip(SPACE, "broken", "Broken.", zip_of([Resource::new("SKILL.md", "No header.")]));
    let refund = Tool::new("refund", "Refund.", |_, ()| async { Ok::<_, String>("refunded") });
    let runtime = runtime([]).skill_tool(refund).build_from(space(&mock)).await.unwrap();

    let session = runtime.session(Context::new()).await;
    assert_eq!(call(&session, "refund", json!({})).await.unwrap(), "refunded");
    assert!(session.skills().names().eq(["billing", "broken"]));
    assert_fails(session.activate("broken").await, "missing-frontmatter");
}
