//! How a script or a command finds a skill's folder, and the folders beside it.

use skills_runtime::{Guardrail, ToolCall, Verdict};

use super::{RUN, command, kit, local, script, stdout, with_tools};
use crate::session::fixture::{Expect, assert_has, open, runtime};
use crate::support::skill;

#[tokio::test]
async fn a_skill_finds_the_enabled_siblings_that_it_reaches_into() {
    let reaches = "sh ../first/a.sh; cat \"$(dirname \"$PWD\")/third/a\" \"$@\"; ls .. | xargs # ../disabled";
    let skills = [
        kit(&[("a.sh", reaches)]),
        skill("first").resource("a.sh", "cat ../second/a").hidden(true),
        skill("second").resource("a", "2 "),
        skill("third").resource("a", "3 "),
        skill("given").resource("a", "4 "),
        skill("disabled").resource("a", "").enabled(|_| false),
        skill("unused").resource("a", ""),
    ];
    let session = open(runtime(skills).scripts(local())).await;
    let answer = session.ok(RUN, script("a.sh", &["../given/a"])).await;
    assert_eq!(stdout(&answer), "2 3 4 first given kit second third");
    assert_eq!(session.active_skills(), ["kit"]);
}

#[tokio::test]
async fn in_bash_the_placeholder_takes_exactly_one_active_skill() {
    let builder = runtime([kit(&[("a", "found")]), skill("other")]).scripts(local()).workspace_tools(true);
    let session = open(builder).await;
    let line = || command("cd tmp; cat {baseDir}/a '{baseDir}/a' \"${CLAUDE_SKILL_DIR}\"/a");
    assert_has(&session.error("bash", line()).await, "no skill is active");
    session.activate("kit").await.unwrap();
    assert_eq!(stdout(&session.ok("bash", line()).await), "found".repeat(3));
    session.activate("other").await.unwrap();
    assert_has(&session.error("bash", line()).await, "`skills/kit` or `skills/other`");
}

#[tokio::test]
async fn a_commands_own_variable_is_no_placeholder() {
    let session = open(with_tools(kit(&[("a", "found")]), local())).await;
    for (line, printed) in [
        ("baseDir=outputs; echo ${baseDir}/x", "outputs/x"),
        ("echo 'baseDir = 1; f\"{baseDir}\"'", "baseDir = 1; f\"{baseDir}\""),
    ] {
        assert_eq!(stdout(&session.ok("bash", command(line)).await), printed);
    }
    session.activate("kit").await.unwrap();
    let both = command("baseDir=${CLAUDE_SKILL_DIR}; cat ${baseDir}/a");
    assert_eq!(stdout(&session.ok("bash", both).await), "found");
}

#[tokio::test]
async fn a_guardrail_sees_the_folder_which_stays_one_word() {
    let parent = tempfile::Builder::new().prefix("it's a \"$(folder)").tempdir().unwrap();
    let no_placeholder = Guardrail::input("resolved", |call: ToolCall| async move {
        let line = call.arguments()["command"].to_string();
        if line.contains("/skills/kit") && !line.contains('{') {
            Verdict::allow()
        } else {
            Verdict::reject(line)
        }
    });
    let builder = with_tools(kit(&[("a", "found")]), local().workspaces_in(parent.path()));
    let session = open(builder.guardrail_for_all(no_placeholder)).await;
    session.activate("kit").await.unwrap();
    let line = r#": \" "'"; cat {baseDir}/a '{baseDir}/a' "{baseDir}/a""#;
    assert_eq!(stdout(&session.ok("bash", command(line)).await), "found".repeat(3));
}
