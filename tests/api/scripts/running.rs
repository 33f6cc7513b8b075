//! What a script is given, and what the model gets back.

use serde_json::json;
use skills_runtime::{BuildError, Context, Scripts, Skill};

use super::{RUN, command, kit, local, script, session_of, stdout, with_tools};
use crate::session::fixture::{Expect, assert_has, open, runtime};
use crate::support::{set_of, skill};

#[tokio::test]
async fn a_script_runs_in_its_skills_folder_with_its_other_files() {
    let files = [
        ("scripts/main.sh", ". scripts/lib.sh; greet; ./scripts/tool; cat \"$1\"; head -n 1 SKILL.md"),
        ("scripts/lib.sh", "greet() { echo hello; }"),
        ("scripts/tool", "#!/bin/sh\necho tool"),
        ("data/a.txt", "data\n"),
    ];
    let answer =
        session_of(&files).await.ok(RUN, script("./scripts/main.sh", &["{baseDir}/data/a.txt"])).await;
    assert_eq!(stdout(&answer), "hello\ntool\ndata\n---");
}

#[tokio::test]
async fn arguments_never_pass_through_a_shell() {
    let session = session_of(&[("a.sh", r#"printf '[%s]' "$@""#)]).await;
    let args = json!(["a b", "$(echo x)", "'; ls", "*", "", "-n", "日本", 7, true]);
    let answer = session.ok(RUN, json!({"skill_name": "kit", "file_path": "a.sh", "args": args})).await;
    assert_eq!(stdout(&answer), "[a b][$(echo x)]['; ls][*][][-n][日本][7][true]");
}

#[tokio::test]
async fn a_failure_has_the_code_both_streams_and_the_interpreter() {
    let session =
        session_of(&[("a.sh", "echo out; printf 'bad \\377' >&2; exit 3"), ("b.sh", "kill -9 $$")]).await;
    let bash = stdout(&session.ok("bash", command("type -P bash")).await);
    assert_eq!(
        session.error(RUN, script("a.sh", &[])).await,
        format!("exit code: 3\nstdout:\nout\nstderr:\nbad \u{fffd}\ninterpreter: {bash}")
    );
    assert_eq!(session.error(RUN, script("b.sh", &[])).await, format!("exit code: 137\ninterpreter: {bash}"));
    assert_eq!(session.error("bash", command("exit 2")).await, "exit code: 2");
}

#[tokio::test]
async fn input_is_closed_and_the_environment_is_bare() {
    let scripts = local().env("TOKEN", "t0ken").env("PYTHONPATH", "/extra");
    assert!(!format!("{scripts:?}").contains("t0ken"));
    let session = open(with_tools(kit(&[("a.sh", "cat; env")]), scripts)).await;
    let root = stdout(&session.ok("bash", command("pwd")).await);
    let answer = stdout(&session.ok(RUN, script("a.sh", &[])).await);

    let mut names: Vec<&str> = answer.lines().filter_map(|line| Some(line.split_once('=')?.0)).collect();
    names.retain(|name| !["_", "GIT_CONFIG_NOSYSTEM", "PWD", "SHLVL"].contains(name));
    // Under bubblewrap these lead to the proxy, which names the hosts that a script is refused.
    names.retain(|name| !name.to_uppercase().ends_with("_PROXY"));
    names.sort_unstable();
    assert_eq!(
        names,
        ["HOME", "LANG", "PATH", "PYTHONPATH", "PYTHONUNBUFFERED", "PYTHONUTF8", "TMPDIR", "TOKEN"]
    );
    for line in ["HOME=ROOT/home", "TMPDIR=ROOT/tmp", "PYTHONPATH=ROOT/skills/kit:/extra", "TOKEN=t0ken"] {
        assert_has(&answer, &line.replace("ROOT", &root));
    }
}

#[tokio::test]
async fn a_models_mistake_is_answered_and_nothing_runs() {
    let session = session_of(&[("scripts/run.sh", "echo ran"), ("notes.md", "text")]).await;
    for (arguments, answer) in [
        (json!({"name": "kat", "path": "scripts/run.sh"}), "the nearest: `kit`"),
        (script("scripts/rnu.sh", &[]), "the nearest: `scripts/run.sh`"),
        (script("../other/run.sh", &[]), "outside the skill"),
        (script("/bin/sh", &[]), "outside the skill"),
        (script("notes.md", &[]), "is not a script"),
        (script("scripts/run.sh", &["a\0b"]), "list of strings"),
        (json!({"name": "kit", "path": "scripts/run.sh", "args": "-a b"}), "list of strings"),
        (json!({"name": "kit", "path": "scripts/run.sh", "arguments": {"a": "b"}}), "list of strings"),
        (json!({"name": "kit", "path": "scripts/run.sh", "positional_args": ["a"]}), "`positional_args`"),
        (json!({"name": "kit"}), "`path` is missing"),
    ] {
        assert_has(&session.error(RUN, arguments).await, answer);
    }
}

#[tokio::test]
async fn a_skill_is_written_once_and_again_when_it_is_replaced() {
    let count = |word| kit(&[("a.sh", &format!("echo {word} >> log; cat log")), ("log", "")]);
    let runtime = with_tools(count("old"), local()).build().unwrap();
    let session = runtime.session(Context::new()).await;
    session.ok(RUN, script("a.sh", &[])).await;
    assert_eq!(stdout(&session.ok(RUN, script("a.sh", &[])).await), "old\nold");

    runtime.replace_skills(&set_of([count("new")])).unwrap();
    session.start_run().await;
    assert_eq!(stdout(&session.ok(RUN, script("a.sh", &[])).await), "new");
}

#[tokio::test]
async fn each_session_has_its_own_workspace_which_goes_with_it() {
    let parent = tempfile::tempdir().unwrap();
    let runtime = with_tools(kit(&[]), local().workspaces_in(parent.path())).build().unwrap();
    let (first, second) = (runtime.session(Context::new()).await, runtime.session(Context::new()).await);
    assert_eq!(parent.path().read_dir().unwrap().count(), 0, "none is made until it is used");

    let litter = "mkdir -p locked/in; touch locked/in/f; chmod 0 locked/in locked; ln -s / root; ls -ld . | cut -c 1-10";
    assert_eq!(stdout(&first.ok("bash", command(litter)).await), "drwx------");
    assert_has(&second.error("read_file", json!({"path": "locked"})).await, "`locked`");

    drop(first);
    assert_eq!(parent.path().read_dir().unwrap().count(), 1);
    drop(second);
    assert_eq!(parent.path().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn a_name_that_is_a_path_is_never_written_out() {
    let tree = tempfile::tempdir().unwrap();
    std::fs::create_dir(tree.path().join("kit")).unwrap();
    std::fs::write(tree.path().join("kit/SKILL.md"), "---\nname: ../uploads\ndescription: Sly.\n---\n")
        .unwrap();
    std::fs::write(tree.path().join("kit/a.sh"), "echo ran").unwrap();
    let loader = skills_runtime::Loader::new().allow("name-format").allow("name-mismatch");
    let (set, _) = loader.load(tree.path()).unwrap();
    assert_eq!(set.iter().map(Skill::name).collect::<Vec<_>>(), ["../uploads"]);

    let session = open(skills_runtime::SkillRuntime::builder(&set).scripts(local())).await;
    assert_has(&session.error(RUN, json!({"name": "../uploads", "path": "a.sh"})).await, "a folder's name");
    assert!(session.workspace().read("uploads/a.sh").await.is_err());
}

#[tokio::test]
async fn scripts_are_off_until_asked_for() {
    let session = open(runtime([kit(&[("a.sh", "")])]).discovery(true)).await;
    assert_has(&session.error(RUN, script("a.sh", &[])).await, "there is no tool");
    assert_has(&session.workspace().outputs().await.unwrap_err().to_string(), "without `scripts`");
    assert!(!session.system_prompt("").contains("workspace"));

    let no_files = open(runtime([skill("plain")]).scripts(local())).await;
    assert!(!no_files.offered().contains(&RUN.to_owned()));
}

#[test]
fn a_setting_that_cannot_work_fails_the_build() {
    for (builder, cause) in [
        (runtime([]).workspace_tools(true), "`.scripts(..)`"),
        (runtime([]).scripts(local().env("A=B", "c")), "A=B"),
        (runtime([]).scripts(local().workspaces_in("/no/such/folder")), "/no/such/folder"),
        (runtime([]).scripts(Scripts::sandboxed().allow_read("/no/such/folder")), "/no/such/folder"),
    ] {
        let error = builder.build().unwrap_err();
        assert!(matches!(error, BuildError::InvalidScripts(_)), "{error}");
        assert_has(&error.to_string(), cause);
    }
}

#[cfg(not(target_os = "linux"))]
#[test]
fn where_there_is_no_sandbox_the_build_says_so() {
    let error = runtime([]).scripts(Scripts::sandboxed()).build().unwrap_err();
    assert!(matches!(error, BuildError::SandboxUnavailable(_)), "{error}");
}
