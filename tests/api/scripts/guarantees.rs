//! What holds under either sandbox with no setting. `limits.rs` and `trust.rs` have the rest.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Stdio;
use std::{env, fs};

use skills_runtime::{Context, Scripts, Session};

use super::again::child;
use super::processes::Mark;
use super::{SANDBOX, command, kit, local, sandboxes, stdout, until, until_made, with_tools};
use crate::session::fixture::{Expect, open};

async fn shell(scripts: Scripts) -> Session {
    open(with_tools(kit(&[]), scripts)).await
}

#[tokio::test]
#[ignore = "needs bubblewrap, Landlock and Python"]
async fn no_mode_time_or_attribute_changes_outside_the_workspace() {
    let outside = tempfile::tempdir().unwrap();
    let file = outside.path().join("f");
    fs::write(&file, "").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
    // Any change to a file's metadata sets this time.
    let changed_at = || file.metadata().map(|it| (it.ctime(), it.ctime_nsec())).unwrap();
    let before = changed_at();
    for scripts in sandboxes().into_iter().flat_map(|it| [it.clone(), it.allow_read(outside.path())]) {
        let session = shell(scripts).await;
        for line in [
            "chmod 4777 FILE",
            "touch -d 2001-01-01 FILE",
            "ln -sf FILE link; chmod 777 link",
            "chown $UID FILE; false",
            "python3 -c 'import os; os.chmod(os.open(\"FILE\", 0), 0o777)'",
            "python3 -c 'import os; os.utime(os.open(\"FILE\", 0))'",
            "python3 -c 'import os; os.setxattr(\"FILE\", \"user.a\", b\"b\")'",
        ] {
            session.error("bash", command(&line.replace("FILE", file.to_str().unwrap()))).await;
            assert_eq!(changed_at(), before, "{line}");
        }
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap, Landlock and Python"]
async fn modes_and_times_work_inside_it() {
    let line =
        "set -e; echo 'echo ran' > a; chmod 750 a; ./a; touch -d @1000 a; cp -p a b; ln -s a l; touch -h l
        mkdir d; tar cf - a l | tar xpf - -C d; python3 -c 'import shutil; shutil.copy2(\"a\", \"c\")'
        stat -c '%a %Y' a b c d/a; touch a; test a -nt b";
    for scripts in sandboxes() {
        let answer = shell(scripts).await.ok("bash", command(line)).await;
        assert_eq!(stdout(&answer), format!("ran{}", "\n750 1000".repeat(4)));
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap, Landlock, git, Perl and Python"]
async fn of_etc_only_what_programs_need_can_be_read() {
    let needs = "id -un; git init -q; python3 -c 'import mimetypes, ssl; mimetypes.init(); ssl.create_default_context()'; perl -MPOSIX -e 1";
    for scripts in sandboxes() {
        let session = shell(scripts).await;
        stdout(&session.ok("bash", command(needs)).await);
        session.error("bash", command("cat /etc/login.defs")).await;
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap and Landlock"]
async fn no_process_outlives_its_call() {
    for scripts in sandboxes() {
        let (session, mark) = (shell(scripts).await, Mark::new("outlives"));
        let escape = format!("(setsid sh -c 'touch tmp/started; sleep 600; :' {} &)", mark.0);
        let wait = "until [ -e tmp/started ]; do sleep 0.01; done; rm tmp/started";
        session.ok("bash", command(&format!("{escape}; {wait}"))).await;
        mark.assert_ends().await;

        tokio::select! {
            answer = session.call("bash", command(&format!("{escape}; sleep 600"))) => panic!("{answer:?}"),
            () = until_made(&session, "tmp/started") => {}
        }
        mark.assert_ends().await;
        // GNU `timeout` makes a process group, and signals all of it.
        assert_eq!(stdout(&session.ok("bash", command("timeout 0.05 sleep 600; echo $?")).await), "124");
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap and Landlock"]
async fn a_killed_server_leaves_no_process_and_the_next_clears_only_its_workspace() {
    if let Ok(parent) = env::var("SKILLS_TEST_CHILD") {
        let line = format!("setsid sh -c 'touch started; sleep 600; :' {parent}/mark & wait");
        shell(local().workspaces_in(parent)).await.ok("bash", command(&line)).await;
    }
    for sandbox in ["isolated", "landlock"] {
        let parent = tempfile::tempdir().unwrap();
        let folders = || parent.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
        let live = shell(Scripts::sandboxed().workspaces_in(parent.path())).await;
        let kept = shell(Scripts::sandboxed().keep_workspaces_in(parent.path())).await;
        for session in [&live, &kept] {
            session.workspace().write("outputs/a", "result").await.unwrap();
        }
        let state = kept.snapshot();
        drop(kept);
        fs::create_dir_all(parent.path().join("skills-of-the-user/work")).unwrap();

        let mut server = child(parent.path()).env(SANDBOX, sandbox).stdout(Stdio::null()).spawn().unwrap();
        until("the script has started", async || folders().any(|top| top.join("work/started").exists()))
            .await;
        server.kill().unwrap();
        server.wait().unwrap();
        Mark(format!("{}/mark", parent.path().display())).assert_ends().await;
        assert_eq!(folders().count(), 4);

        let next =
            with_tools(kit(&[]), Scripts::sandboxed().keep_workspaces_in(parent.path())).build().unwrap();
        assert_eq!(folders().count(), 3);
        for session in [live, next.resume(Context::new(), state).await.unwrap()] {
            assert_eq!(session.workspace().read("outputs/a").await.unwrap(), b"result");
        }
    }
}
