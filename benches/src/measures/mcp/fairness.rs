//! Whether one client's slow work holds up another's answers.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::client::Client;
use super::server::Server;
use crate::figure::{Figure, Spread, rounds};
use crate::tree::{self, Tree};
use crate::{consumer, places};

const IDLE_SESSIONS: usize = 250;

/// The steady client's pause between two calls.
const PAUSE: Duration = Duration::from_millis(5);

pub(in crate::measures) fn measure() -> Result<Vec<Figure>> {
    let (tree, workspaces) = (Tree::of(10_000)?, places::scratch("workspaces"));
    places::clear(&workspaces)?;
    fs::create_dir_all(&workspaces)?;
    let mut command = Command::new(consumer::release(places::repository(), "cargo-skills")?);
    command.arg("serve").arg(&tree.root).args(["--http", "0", "--watch", "--workspace-tools"]);
    let mut child = command.env("TMPDIR", &workspaces).stderr(Stdio::piped()).spawn()?;
    let mut remarks = BufReader::new(child.stderr.take().context("it is piped")?).lines();
    let _server = Server(child);
    let mut remark =
        |start: &str| remarks.by_ref().map_while(Result::ok).find(|line| line.starts_with(start));
    let serving = remark("Serving").context("the server did not start")?;
    let url = serving.rsplit(' ').next().unwrap_or_default();

    let (_idle, mut steady) = (rounds(IDLE_SESSIONS, || Client::connect(url))?, Client::connect(url)?);
    let mut revision = 0;
    let times = rounds(5, || {
        let mut busy = Client::connect(url)?;
        busy.call("bash", &json!({"command": "seq 20000 | xargs mkdir"}))?;
        let usual = while_calling(&mut steady, || {
            thread::sleep(Duration::from_secs(1));
            Ok(())
        })?;
        let disturbed = while_calling(&mut steady, || {
            revision += 1;
            tree.edit(revision)?;
            remark("Reloaded").context("the edit was not reloaded")?;
            busy.call("search_skills", &json!({"query": tree.middle()}))?;
            busy.close()?;
            let deadline = Instant::now() + Duration::from_mins(5);
            while fs::read_dir(&workspaces)?.next().is_some() {
                ensure!(Instant::now() < deadline, "the workspace was not deleted");
                thread::sleep(Duration::from_millis(50));
            }
            Ok(())
        })?;
        Ok([disturbed.high, usual.median])
    })?;
    Ok(vec![Figure::time(
        "Slowest MCP answer beside a reload, a search and a deletion",
        "ours, the usual one",
        50.0,
        times,
    )])
}

/// The times of the answers that `client` gets while `work` goes on.
fn while_calling(client: &mut Client, work: impl FnOnce() -> Result<()>) -> Result<Spread> {
    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        let calls = scope.spawn(|| {
            let mut times = Vec::new();
            while times.is_empty() || !is_done.load(Ordering::Relaxed) {
                let start = Instant::now();
                client.load_skill(&tree::name(0))?;
                times.push(start.elapsed().as_secs_f64());
                thread::sleep(PAUSE);
            }
            Ok(Spread::of(times))
        });
        let worked = work();
        is_done.store(true, Ordering::Relaxed);
        worked.and(calls.join().expect("a client does not panic"))
    })
}
