//! How soon an MCP server answers, and whether it stays the same size under load.

mod client;
pub(super) mod fairness;
mod server;

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use self::client::Client;
use self::server::Server;
use super::FLAT;
use crate::consumer::Consumer;
use crate::figure::{Figure, median, rounds};
use crate::templates::MCP;
use crate::tree::{self, Tree};

const CLIENTS: usize = 64;
const CALLS_EACH: usize = 10_000;

/// The calls come in this many stages, and the server is weighed throughout each.
const STAGES: usize = 10;

pub(super) fn first_answer() -> Result<Vec<Figure>> {
    let program = |skills| Consumer::new(&MCP, &Tree::of(skills)?)?.release();
    let (many, one) = (program(1_000)?, program(1)?);
    let time = |program| {
        median(100, || {
            let start = Instant::now();
            let mut server = Server::start(program, &[])?;
            let answer = server.ask(&client::initialize())?;
            let seconds = start.elapsed().as_secs_f64();
            ensure!(answer.contains(&tree::name(0)), "the answer has no catalogue: {answer}");
            Ok(seconds)
        })
    };
    let times = rounds(7, || Ok([time(&many)?, time(&one)?]))?;
    Ok(vec![Figure::time("First MCP answer, 1,000 skills", "ours, 1 skill", 2.0, times)])
}

pub(super) fn load() -> Result<Vec<Figure>> {
    let tree = Tree::of(1_000)?;
    let mut server = Server::start(&Consumer::new(&MCP, &tree)?.release()?, &["http"])?;
    let url = server.line()?;
    let mut clients = rounds(CLIENTS, || Client::connect(url.trim()))?;
    let sizes = rounds(STAGES, || stage(&server, &mut clients, tree.skills))?;
    let rounds = sizes[STAGES - 1].iter().zip(&sizes[1]).map(|(&late, &early)| [late, early]).collect();
    Ok(vec![Figure::size("MCP memory after 64 × 10,000 calls", "ours, after 64 × 2,000", FLAT, rounds)])
}

/// Has all the clients load skills at once, and gives the server's sizes meanwhile. Any error ends the measure.
fn stage(server: &Server, clients: &mut [Client], skills: usize) -> Result<Vec<f64>> {
    let work = |client: &mut Client| {
        (0..CALLS_EACH / STAGES).try_for_each(|call| client.load_skill(&tree::name(call % skills)))
    };
    thread::scope(|scope| {
        let workers: Vec<_> = clients.iter_mut().map(|client| scope.spawn(move || work(client))).collect();
        let mut sizes = vec![server.resident_bytes()?];
        while !workers.iter().all(thread::ScopedJoinHandle::is_finished) {
            thread::sleep(Duration::from_millis(250));
            sizes.push(server.resident_bytes()?);
        }
        workers.into_iter().try_for_each(|worker| worker.join().expect("a client does not panic"))?;
        Ok(sizes)
    })
}
