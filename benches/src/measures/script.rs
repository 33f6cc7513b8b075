//! What a sandbox and governance add to starting a script.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::json;
use skills_runtime::{Context, Scripts, Skill, SkillRuntime, SkillSet};
use tokio::process::Command;

use crate::figure::{Figure, Spread};
use crate::places;

/// The quickest interpreter, so that ours is as large a share as it can be.
const SHELL: &str = "/bin/sh";

/// What `Scripts::isolated()` passes on a system with a merged `/usr`, but for the workspace and the variables.
const BWRAP_FLAGS: &str = "--unshare-all --unshare-user --disable-userns --die-with-parent --new-session \
    --cap-drop ALL --proc /proc --dev /dev --tmpfs /var/tmp --ro-bind /etc /etc --ro-bind /usr /usr \
    --symlink usr/bin /bin --symlink usr/sbin /sbin --symlink usr/lib /lib --symlink usr/lib64 /lib64";

/// Mounted if they exist.
const PROGRAM_DATA: [&str; 6] = [
    "cache/fontconfig",
    "lib/ca-certificates",
    "lib/ghostscript",
    "lib/libreoffice",
    "lib/texmf",
    "spool/libreoffice",
];

#[tokio::main(flavor = "current_thread")]
pub(super) async fn measure() -> Result<Vec<Figure>> {
    let file = places::scratch("script/empty.sh");
    places::write(&file, format!("#!{SHELL}\n"))?;
    let folder = places::scratch("script");
    let mut shell = Command::new(SHELL);
    shell.arg(&file);
    let sandboxed = rounds(Scripts::landlock(), shell, 200).await?;
    let isolated = rounds(Scripts::isolated(), bare_bwrap(&folder), 50).await?;
    Ok(vec![
        Figure::time("Empty script in the sandbox", "a bare spawn", 3.0, sandboxed),
        Figure::time("Empty script, isolated", "a bare `bwrap`", 1.5, isolated),
    ])
}

fn bare_bwrap(workspace: &Path) -> Command {
    let mut command = Command::new("bwrap");
    command.args(BWRAP_FLAGS.split_whitespace());
    for path in PROGRAM_DATA.map(|path| Path::new("/var").join(path)).iter().filter(|path| path.exists()) {
        command.arg("--ro-bind").args([path, path]);
    }
    for place in ["/tmp", "/session/workspace"] {
        command.arg("--bind").arg(workspace).arg(place);
    }
    command.args(["--remount-ro", "/", "--chdir", "/session/workspace", SHELL, "empty.sh"]);
    command
}

/// The median time of `calls` calls under `scripts`, and of as many runs of `bare`, in each round.
async fn rounds(scripts: Scripts, mut bare: Command, calls: usize) -> Result<Vec<[f64; 2]>> {
    let skill =
        Skill::builder("empty", "Does nothing.").resource("empty.sh", format!("#!{SHELL}\n")).build()?;
    let runtime = SkillRuntime::builder(&SkillSet::from(skill)).scripts(scripts).build()?;
    let session = runtime.session(Context::new()).await;

    let mut ours = async || {
        let output = session.call("run_skill_script", json!({"name": "empty", "path": "empty.sh"})).await?;
        ensure!(!output.is_error(), "{}", output.text());
        Ok(())
    };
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

async fn median_time(run: &mut impl AsyncFnMut() -> Result<()>, calls: usize) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..calls {
        let start = Instant::now();
        run().await?;
        times.push(start.elapsed().as_secs_f64());
    }
    Ok(Spread::of(times).median)
}
