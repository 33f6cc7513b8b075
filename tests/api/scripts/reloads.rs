//! A script sees one version of its skill, whole, whenever the skills are replaced.

use std::time::Duration;

use skills_runtime::{Context, SkillBuilder};
use tokio::time;

use super::{RUN, command, kit, local, script, stdout, until, until_made, with_tools};
use crate::session::fixture::Expect;
use crate::support::set_of;

#[tokio::test]
async fn a_running_script_keeps_its_files_and_a_new_one_does_not_wait_for_it() {
    let waits = "touch ../../tmp/started; until [ -e ../../tmp/go ]; do sleep 0.01; done; cat a.txt \"$1\"";
    let old = kit(&[("a.sh", waits), ("a.txt", "old "), ("only-old.txt", "too")]);
    let runtime = with_tools(old, local()).build().unwrap();
    let session = runtime.session(Context::new()).await;
    let reload_and_run = async {
        until_made(&session, "tmp/started").await;
        let new = kit(&[("a.sh", "cat a.txt; touch ../../tmp/go"), ("a.txt", "new")]);
        runtime.replace_skills(&set_of([new])).unwrap();
        session.start_run().await;
        session.ok(RUN, script("a.sh", &[])).await
    };
    let (first, second) =
        tokio::join!(session.ok(RUN, script("a.sh", &["{baseDir}/only-old.txt"])), reload_and_run);
    assert_eq!([stdout(&first), stdout(&second)], ["old too", "new"]);
    assert_eq!(stdout(&session.ok("bash", command("cat skills/kit/*.txt")).await), "new");
}

#[tokio::test]
async fn a_command_that_outlasts_that_script_sees_one_version() {
    let wait = |file| format!("until [ -e $TMPDIR/{file} ]; do sleep 0.01; done");
    let old = kit(&[("a.sh", &format!("touch $TMPDIR/started; {}", wait("read"))), ("a.txt", "old")]);
    let runtime = with_tools(old, local()).build().unwrap();
    let session = runtime.session(Context::new()).await;
    let run_script = async {
        session.ok(RUN, script("a.sh", &[])).await;
        session.ok("bash", command("touch $TMPDIR/go")).await
    };
    let reload_and_read_twice = async {
        until("the script runs", async || {
            session.ok("bash", command("ls $TMPDIR")).await.contains("started")
        })
        .await;
        runtime.replace_skills(&set_of([kit(&[("a.txt", "new")])])).unwrap();
        session.start_run().await;
        let line =
            format!("cat {{baseDir}}/a.txt; touch $TMPDIR/read; {}; cat {{baseDir}}/a.txt", wait("go"));
        session.ok("bash", command(&line)).await
    };
    assert_eq!(stdout(&tokio::join!(run_script, reload_and_read_twice).1), "oldold");
    assert_eq!(stdout(&session.ok("bash", command("cat {baseDir}/a.txt")).await), "new");
}

#[tokio::test]
async fn a_call_that_is_dropped_while_the_skill_is_written_leaves_no_mixture() {
    let version = |word: &str| {
        let add = |skill: SkillBuilder, index| {
            let path = if index % 2 == 0 { format!("data/{index}") } else { format!("data/{word}{index}") };
            skill.resource(path, format!("{word}\n"))
        };
        (0..400).fold(kit(&[("a.sh", "cat data/* | sort | uniq -c | xargs")]), add)
    };
    for millis in [0, 1, 2, 4, 8, 16, 32] {
        let runtime = with_tools(version("old"), local()).build().unwrap();
        let (session, new) = (runtime.session(Context::new()).await, set_of([version("new")]));
        session.workspace().upload("a", "").await.unwrap();
        let _ = time::timeout(Duration::from_millis(millis), session.call(RUN, script("a.sh", &[]))).await;
        runtime.replace_skills(&new).unwrap();
        session.start_run().await;
        assert_eq!(stdout(&session.ok(RUN, script("a.sh", &[])).await), "400 new", "after {millis} ms");
    }
}
