//! Accepts connections, and keeps those that send nothing from locking other clients out.

use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{self, Instant};

use super::Http;

/// While the server is full, how long a connection may stay open without sending a byte.
const SILENCE_WHEN_FULL: Duration = Duration::from_secs(1);

/// How long to wait after a failure to accept, such as having no descriptor left.
const RETRY_DELAY: Duration = Duration::from_millis(100);

/// The least time between two warnings, which a flood would otherwise repeat for each connection.
pub(super) const WARNING_INTERVAL: Duration = Duration::from_mins(1);

/// Never returns. Dropping the future closes every connection.
pub(super) async fn serve(socket: TcpListener, router: Router, http: &Http) {
    let (limit, is_full) = (http.connection_limit(), watch::Sender::new(false));
    let (mut connections, mut next_warning) = (JoinSet::new(), Instant::now());
    loop {
        while connections.try_join_next().is_some() {}
        let accepted = if connections.len() < limit {
            socket.accept().await.map_err(|error| error.to_string())
        } else {
            Err(format!("{limit} are open, which is the limit"))
        };
        // Each send wakes all the silent connections, so only a change is sent.
        if *is_full.borrow() != accepted.is_err() {
            is_full.send_replace(accepted.is_err());
        }
        match accepted {
            Ok((stream, _)) => {
                connections.spawn(answer(stream, router.clone(), http.header_timeout, is_full.subscribe()));
            }
            Err(cause) => {
                if Instant::now() >= next_warning {
                    tracing::warn!(cause, "new connections must wait");
                    next_warning = Instant::now() + WARNING_INTERVAL;
                }
                tokio::select! {
                    Some(_) = connections.join_next() => {}
                    () = time::sleep(RETRY_DELAY) => {}
                }
            }
        }
    }
}

async fn answer(
    stream: TcpStream,
    router: Router,
    header_timeout: Duration,
    mut is_full: watch::Receiver<bool>,
) {
    let is_in_the_way = async {
        time::sleep(SILENCE_WHEN_FULL).await;
        let _ = is_full.wait_for(|&is_full| is_full).await;
    };
    let mut first_byte = [0];
    tokio::select! {
        biased;
        _ = stream.peek(&mut first_byte) => {}
        () = is_in_the_way => return,
        () = time::sleep(header_timeout) => return,
    }
    // An event stream is written in small pieces, which Nagle's algorithm would hold back.
    let _ = stream.set_nodelay(true);
    let mut protocol = http1::Builder::new();
    protocol.timer(TokioTimer::new()).header_read_timeout(header_timeout);
    // A client that breaks off or times out is no fault of the server's.
    let _ = protocol.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)).await;
}
