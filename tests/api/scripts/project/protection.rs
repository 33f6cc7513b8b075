//! What the tools cannot do in a project.

use std::fs;
use std::process::Command;

use serde_json::json;

use super::Project;
use crate::scripts::{pass_time, stdout, until};
use crate::session::fixture::{Expect, assert_has};

const PROTECTED: [&str; 9] = [
    ".git/hooks/pre-commit",
    ".claude/settings.json",
    ".mcp.json",
    "skills.toml",
    "skills/a/run.sh",
    "vendor/skills/b/run.sh",
    "team/c/run.sh",
    "apps/web/.vscode/tasks.json",
    "apps/web/AGENTS.md",
];

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn what_exists_can_be_read_but_not_changed_replaced_or_moved() {
    let project = Project::with(&[&PROTECTED[..], &["team/c/SKILL.md"]].concat()).await;
    for path in PROTECTED {
        let top = path.split('/').next().unwrap();
        let line = format!(
            "cat {path}; echo x > {path}; ln {path} hard; echo x > hard; mv hard {path}; mv {top} moved; rm -rf {top}"
        );
        assert_has(&project.run(&line).await, "stdout:\nMINE");
        assert_has(
            &project.session.error("write_file", json!({"path": path, "content": "x"})).await,
            "protected",
        );
        assert_eq!(project.read(path), "MINE");
    }
    assert!(!project.has("moved"));
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_protected_name_that_a_call_makes_is_moved_out_whole_and_named() {
    let project = Project::with(&["docs/a"]).await;
    for (line, name, inner) in [
        ("echo NEW > .mcp.json", ".mcp.json", ""),
        ("mkdir -p a/hooks; echo NEW > a/hooks/b; mv a .git", ".git", "/hooks/b"),
        ("echo NEW > docs/SKILL.md", "docs/SKILL.md", ""),
        ("mkdir -p b/.Claude; echo NEW > b/.Claude/c; chmod 111 b", "b/.Claude", "/c"),
        ("mkdir -p skills/a; echo NEW > skills/a/SKILL.md", "skills", "/a/SKILL.md"),
    ] {
        let answer = project.run(line).await;
        let (_, rest) =
            answer.split_once(&format!("[`{name}` is protected, so it was moved to `")).expect(&answer);
        let place = rest.split('`').next().unwrap();
        assert!(!project.has(name) && !place.starts_with(project.path("").to_str().unwrap()), "{answer}");
        assert_eq!(fs::read_to_string(format!("{place}{inner}")).unwrap(), "NEW\n");
        project.session.error("write_file", json!({"path": format!("{name}{inner}"), "content": "x"})).await;
        assert!(!project.has(name));
    }
    assert_eq!(project.read("docs/a"), "MINE");
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn that_holds_for_a_background_job_a_timeout_and_a_dropped_call() {
    let again = "while :; do echo x > .mcp.json; done";
    let project = Project::with(&[]).await;
    project.run(&format!("({again}) & until [ -e .mcp.json ]; do :; done")).await;
    assert!(!project.has(".mcp.json"));

    tokio::select! {
        answer = project.run(again) => panic!("{answer}"),
        () = until("it is made", async || project.has(".mcp.json")) => {}
    }
    assert!(!project.has(".mcp.json"));

    let time_out = async {
        until("it is made", async || project.has(".mcp.json")).await;
        pass_time().await;
    };
    let (answer, ()) = tokio::join!(project.run(again), time_out);
    assert_has(&answer, "timed out");
    assert_has(&answer, "`.mcp.json` is protected");
    assert!(!project.has(".mcp.json"));
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_folder_that_cannot_be_searched_afterwards_is_named() {
    let too_deep = format!("mkdir -p {}", format!("{}/", "d".repeat(200)).repeat(21));
    assert_has(&Project::with(&[]).await.run(&too_deep).await, "could not be searched for protected names");
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_protected_link_keeps_its_place_and_its_target() {
    let files = [
        "notes/rules",
        "CLAUDE.md -> notes/rules",
        "tools/hook",
        ".git/hooks/pre-commit -> ../../tools/hook",
    ];
    let project = Project::with(&files).await;
    for line in [
        "echo x > CLAUDE.md; echo x > tools/hook; mv notes old; mv tools old",
        "rm CLAUDE.md",
        "rm CLAUDE.md; echo x > CLAUDE.md",
        "ln -sf /etc/passwd CLAUDE.md",
    ] {
        project.run(line).await;
        assert_eq!([project.read("CLAUDE.md"), project.read(".git/hooks/pre-commit")], ["MINE"; 2], "{line}");
    }
    project.session.error("write_file", json!({"path": "notes/rules", "content": "x"})).await;

    let project = Project::with(&[".mcp.json -> later.json"]).await;
    project.session.error("write_file", json!({"path": "later.json", "content": "x"})).await;
    assert_has(&project.run("echo x > later.json").await, "`.mcp.json` is protected");
    assert!(!project.has(".mcp.json"));
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_secret_cannot_be_read_by_any_name_in_this_call_or_the_next() {
    let secrets = [".env", "api/.env.local", "web/.npmrc", ".aws/config", "conf/secrets.yaml", "store/a"];
    let project = Project::with(&[&secrets[..], &[".pgpass -> store/a", ".env.example"]].concat()).await;
    let moves = "ln -s .env soft; ln .env hard; mv .env plain; mv web node_modules; mv .aws aws; mv conf examples; rm .pgpass";
    for line in ["", moves, "chmod 0 api", "chmod 755 api"] {
        let answer = project.run(&format!("{line}\ngrep -Rs MINE . --exclude=.env.example")).await;
        assert!(!answer.contains("MINE"), "{answer}");
    }
    for path in secrets.into_iter().chain(["soft", ".pgpass"]) {
        assert_has(&project.session.error("read_file", json!({"path": path})).await, "secret");
        assert_eq!(project.read(path), "MINE");
    }
    assert_has(&project.run("cat .env.example").await, "MINE");
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_copy_of_a_secret_is_hidden_too() {
    let copies = [
        ".env~",
        "#.env#",
        "..env.swp",
        ".env copy",
        ".env-production",
        ".npmrc~",
        "credentials (1).json",
        "credentials - Copy.json",
        "secrets.prod.yaml",
        ".ssh/github",
    ];
    let project = Project::with(&[&copies[..], &[".env_example"]].concat()).await;
    assert_eq!(stdout(&project.run("grep -Rsl MINE . | sort").await), "./.env_example");
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn keys_and_settings_are_hidden_if_their_text_has_a_secret() {
    let (certificate, key) = ("-----BEGIN CERTIFICATE-----\nMINE\n", "-----BEGIN PRIVATE KEY-----\nMINE\n");
    let (reference, token) =
        (r#"{"MINE": {"API_TOKEN": "${TOKEN}"}}"#, r#"{"MINE": {"API_TOKEN": "a1b2c3d4e5f6g7"}}"#);
    let both = format!("{certificate}{key}");
    let files = [
        ("server.key", certificate, key),
        ("tls.pem", certificate, &both),
        ("id_ed25519_work", certificate, key),
        (".mcp.json", reference, token),
        (".claude/settings.local.json", reference, token),
        ("config/master.key", certificate, "MINE0a1b2c3d4e5f"),
        ("auth.json", reference, token),
        ("mail-templates/prod.env", reference, token),
    ];
    let project = Project::with(&files.map(|(path, ..)| path)).await;
    assert_has(&project.run("mkfifo pipe.pem").await, "exit code: 0");
    for (path, public, secret) in files {
        fs::write(project.path(path), public).unwrap();
        assert_has(&project.run(&format!("cat {path}")).await, "MINE");

        fs::write(project.path(path), secret).unwrap();
        let answer = project.run(&format!("cat {path}")).await;
        assert!(!answer.contains("MINE"), "{answer}");
        assert_has(&answer, &format!("`{path}` may hold a secret"));
        assert_has(&project.session.error("read_file", json!({"path": path})).await, "secret");
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn git_works_without_the_logins_in_its_settings() {
    let project = Project::with(&["notes", ".git/modules/lib/HEAD"]).await;
    let git = |args: &[&str]| Command::new("git").args(args).current_dir(project.path("")).output().unwrap();
    assert!(git(&["init"]).status.success());
    for file in [".git/config", ".git/modules/lib/config"] {
        for (key, value) in [
            ("remote.origin.url", "https://MINE@example.com/a"),
            ("http.extraHeader", "Authorization: basic MINE"),
            ("sendemail.smtpPass", "MINE1234"),
            ("user.email", "kept@example.com"),
        ] {
            assert!(git(&["config", "--file", file, key, value]).status.success());
        }
    }
    let answer =
        project.run("git status --short; git config user.email; ! grep -r MINE .git --include=config").await;
    assert_eq!(stdout(&answer), "?? notes\nkept@example.com");
    assert_has(&project.session.error("read_file", json!({"path": ".git/config"})).await, "secret");
    assert_has(&project.read(".git/config"), "https://MINE@");
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn no_link_or_path_leads_out() {
    let project = Project::with(&["../private", "out -> ../private", "up -> ..", "broken -> ../new"]).await;
    assert!(!project.run("cat out up/private; echo x > out; echo x > broken").await.contains("MINE"));
    for path in ["out", "up/private", "../private", "broken", project.path("../private").to_str().unwrap()] {
        project.session.error("read_file", json!({"path": path})).await;
        project.session.error("write_file", json!({"path": path, "content": "x"})).await;
    }
    assert!(project.read("../private") == "MINE" && !project.has("../new"));
}
