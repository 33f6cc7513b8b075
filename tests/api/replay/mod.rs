//! A program's own replay of recordings, and the sample of their format.

use std::fs;

use skills_runtime::{Context, Loader, Scripts, SkillRuntime, SkillSet, skills, tool};

const SAMPLE: &str = "api/replay/v1";

/// What `refund` takes off.
struct Fee(u32);

/// Pay an amount back.
#[tool]
fn refund(context: &Context, cents: u32) -> Result<String, String> {
    Ok(format!("Refunded {}.", cents - context.get::<Fee>().ok_or("no fee")?.0))
}

static SKILLS: SkillSet = skills!("api/replay/v1", tools = [refund]);

fn runtime(skills: &SkillSet, scripts: Scripts) -> SkillRuntime {
    SkillRuntime::builder(skills).scripts(scripts).workspace_tools(true).build().unwrap()
}

#[test]
fn tests_are_in_no_set() {
    for set in [&SKILLS, &SkillSet::from_directory(SAMPLE).unwrap()] {
        let paths: Vec<_> =
            set.find("refunds").unwrap().resources().map(skills_runtime::Resource::path).collect();
        assert_eq!(paths, ["net.sh", "references/evals/notes.txt"]);
    }
}

#[tokio::test]
#[ignore = "needs Landlock"]
async fn version_1_replays_with_the_tools_that_are_named() {
    let runtime = runtime(&SKILLS, Scripts::sandboxed());
    let report = runtime.replay(SAMPLE, Context::new().with(Fee(0)), &["refund"]).await.unwrap();
    assert_eq!((report.passed(), report.skipped()), (1, 1));
    assert!(
        report.to_string().contains("1.json ... ok, an answer varies, so its text is not compared\n"),
        "{report}"
    );

    let dearer = Context::new().with(Fee(5));
    let error = runtime.replay(SAMPLE, dearer.clone(), &["refund"]).await.unwrap_err();
    assert!(format!("{error:?}").contains("-Refunded 180.\n+Refunded 175."), "{error}");
    let report = runtime.replay(SAMPLE, dearer, &[]).await.unwrap();
    assert!(report.to_string().contains("ok, without `refund`"), "{report}");
}

#[tokio::test]
#[ignore = "needs Landlock"]
async fn the_recording_of_an_untrusted_skill_runs_no_tool_of_the_program() {
    let (untrusted, _) = Loader::new().trusted(false).load(SAMPLE).unwrap();
    let runtime = runtime(&untrusted, Scripts::sandboxed());
    let report = runtime.replay(SAMPLE, Context::new(), &["refund"]).await.unwrap();
    assert!(report.to_string().contains("ok, without `refund`"), "{report}");
}

#[tokio::test]
async fn a_replay_that_runs_nothing_is_an_error() {
    let unconfined = runtime(&SKILLS, Scripts::unconfined());
    let without_scripts = SkillRuntime::builder(&SKILLS).build().unwrap();
    for (runtime, folder, reason) in [
        (&unconfined, SAMPLE, "outside the sandbox"),
        (&without_scripts, SAMPLE, "has no `run_skill_script`"),
        (&without_scripts, "trees/library", "nothing in `trees/library` was replayed"),
        (&without_scripts, "nowhere", "nowhere"),
    ] {
        let error = runtime.replay(folder, Context::new(), &[]).await.unwrap_err();
        assert!(error.to_string().contains(reason), "{error}");
    }
}

#[tokio::test]
async fn a_recording_that_cannot_be_followed_fails() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("a/evals/recordings")).unwrap();
    fs::write(folder.path().join("a/SKILL.md"), "---\nname: a\ndescription: b\n---\nc\n").unwrap();
    let runtime = SkillRuntime::builder(&SkillSet::from_directory(folder.path()).unwrap()).build().unwrap();
    for (text, reason) in [
        (r#"{"version": 2, "steps": []}"#, "has version 2"),
        (
            r#"{"version": 1, "calls": [{"tool": "a", "arguments": {}, "anser": []}]}"#,
            "unknown field `anser`",
        ),
        (r#"{"version": 1, "uploads": {"a": "../mine"}, "calls": []}"#, "no file `../mine`"),
    ] {
        fs::write(folder.path().join("a/evals/recordings/1.json"), text).unwrap();
        let error = runtime.replay(folder.path(), Context::new(), &[]).await.unwrap_err();
        assert!(error.to_string().contains(reason), "{error}");
    }
}
