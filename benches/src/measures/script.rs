//! What a sandbox and governance add to starting a script.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::json;
use skills_runtime::{Context, Grant, Scripts, Session, Skill, SkillRuntime, SkillSet, ToolOutput};
use tokio::process::Command;

use crate::figure::{Figure, Spread};
use crate::places;

/// The quickest interpreter, so that ours is as large a share as it can be.
const SHELL: &str = "/bin/sh";

/// What `Scripts::isolated()` passes on a system with a merged `/usr`, but for its mounts of single files and folders.
const BWRAP_FLAGS: &str = "--unshare-all --unshare-user --disable-userns --die-with-parent --new-session \
    --cap-drop ALL --proc /proc --remount-ro /proc --dev /dev --tmpfs /var/tmp --ro-bind /usr /usr \
    --symlink usr/bin /bin --symlink usr/sbin /sbin --symlink usr/lib /lib --symlink usr/lib64 /lib64";

#[tokio::main(flavor = "current_thread")]
pub(super) async fn measure() -> Result<Vec<Figure>> {
    let file = places::scratch("script/empty.sh");
    places::write(&file, format!("#!{SHELL}\n"))?;
    let folder = places::scratch("script");
    let mut shell = Command::new(SHELL);
    shell.arg(&file);
    let sandboxed = rounds(Scripts::landlock(), shell, 200).await?;
    let isolated = rounds(Scripts::isolated(), bare_bwrap(&folder).await?, 50).await?;
    let online = Grant::new().allow_host("api.example.com").secret("KEY", "api.example.com", "unused");
    let granted =
        rounds(Scripts::isolated().for_skill("empty", online), bare_bwrap(&folder).await?, 50).await?;
    Ok(vec![
        Figure::time("Empty script under Landlock", "a bare spawn", 3.0, sandboxed),
        Figure::time("Empty script, isolated and with limits", "a bare `bwrap`", 1.5, isolated),
        Figure::time("Empty script, isolated, with a host", "a bare `bwrap`", 2.0, granted),
    ])
}

async fn bare_bwrap(workspace: &Path) -> Result<Command> {
    let mut command = Command::new("bwrap");
    command.args(BWRAP_FLAGS.split_whitespace());
    // What is mounted of `/etc` and `/var` depends on what is installed, so the sandbox itself is asked.
    let session = session(Scripts::isolated(), "cut -d ' ' -f 5 /proc/self/mountinfo").await?;
    let mounts = run(&session).await?;
    let is_hosts =
        |path: &&str| (path.starts_with("/etc/") || path.starts_with("/var/")) && *path != "/var/tmp";
    for path in mounts.text().lines().filter(is_hosts) {
        command.args(["--ro-bind", path, path]);
    }
    for place in ["/tmp", "/session/workspace"] {
        command.arg("--bind").arg(workspace).arg(place);
    }
    command.args(["--remount-ro", "/", "--chdir", "/session/workspace", SHELL, "empty.sh"]);
    Ok(command)
}

/// A session with one skill, whose script has this `body`.
async fn session(scripts: Scripts, body: &str) -> Result<Session> {
    let skill = Skill::builder("empty", "Does nothing.")
        .resource("empty.sh", format!("#!{SHELL}\n{body}"))
        .build()?;
    let runtime = SkillRuntime::builder(&SkillSet::from(skill)).scripts(scripts).build()?;
    Ok(runtime.session(Context::new()).await)
}

async fn run(session: &Session) -> Result<ToolOutput> {
    let output = session.call("run_skill_script", json!({"name": "empty", "path": "empty.sh"})).await?;
    ensure!(!output.is_error(), "{}", output.text());
    Ok(output)
}

/// The median time of `calls` calls under `scripts`, and of as many runs of `bare`, in each round.
async fn rounds(scripts: Scripts, mut bare: Command, calls: usize) -> Result<Vec<[f64; 2]>> {
    let session = session(scripts, "").await?;
    let mut ours = async || run(&session).await.map(drop);
    let mut theirs = async move || {
        let output = bare.env_clear().output().await?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    };
    let mut rounds = Vec::new();
    for _ in 0..7 {
        rounds.push([median_time(&mut ours, calls).await?, median_time(&mut theirs, calls).await?]);
    }
    Ok(rounds)
}

pub(super) async fn median_time(run: &mut impl AsyncFnMut() -> Result<()>, calls: usize) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..calls {
        let start = Instant::now();
        run().await?;
        times.push(start.elapsed().as_secs_f64());
    }
    Ok(Spread::of(times).median)
}
