//! What is not granted is not reached, and the answer names it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;
use skills_runtime::{Grant, Network, Scripts};

use super::servers::{ADDRESS, Server, reached};
use super::{RUN, builder, curl, line, network, reaching, run, session, shell, with_key};
use crate::scripts::time_out_once_made;
use crate::session::fixture::{Expect, assert_has, open, runtime};

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn a_grant_is_for_one_host_one_port_and_one_skill() {
    let (server, neighbour) = (Server::tls("api.test", reached), Server::plain("api.test", reached));
    let session = session(with_key(&server)).await;
    let refusal = |server: &Server| format!("[`{}` was refused: it is not granted", server.host());
    assert_has(&run(&session, &curl(&neighbour.url())).await, &refusal(&neighbour));
    assert_has(&session.error(RUN, line("other", &curl(&server.url()))).await, &refusal(&server));
    assert_has(&session.error("bash", json!({"command": curl(&server.url())})).await, &refusal(&server));

    // The script's loopback is not the server's.
    let direct = format!("curl -sS --noproxy '*' http://{}/", neighbour.address());
    assert_has(&run(&session, &direct).await, "exit code: 7");
    assert_eq!([server.seen(), neighbour.seen()].concat(), [""; 0]);
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn a_call_that_times_out_still_names_the_host() {
    let scripts = Scripts::isolated().network(network());
    let session = open(runtime([shell("other")]).scripts(scripts)).await;
    let hangs = line("other", "curl -s https://api.test/; touch ../../tmp/hung; sleep 600");
    let (answer, ()) = tokio::join!(session.error(RUN, hangs), time_out_once_made(&session, "tmp/hung"));
    assert_has(&answer, "timed out");
    assert_has(&answer, "`api.test:443` was refused");
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn a_request_must_be_for_the_host_of_its_connection() {
    let (server, plain) = (Server::tls("api.test", reached), Server::plain("api.test", reached));
    let other = format!("other.test:{}", server.port);
    let grant = with_key(&server).allow_host(&other).allow_host(plain.host()).allow_host(plain.address());
    let session = session(grant).await;
    for command in [
        format!("{} -H 'Host: {other}'", curl(&server.url())),
        format!("{} --request-target https://{other}/", curl(&server.url())),
        format!("{} -H 'Host: {other}'", curl(&plain.url())),
        format!("{} -H 'Host: {other}' --proxytunnel", curl(&plain.url())),
    ] {
        assert_has(
            &run(&session, &command).await,
            &format!("[`{other}` was refused: the request was sent on"),
        );
    }
    for host in ["api.test%00.other.test", "me@api.test", "api.test:x", "0x7f000002"] {
        let command = format!("{} -H 'Host: {host}'", curl(&server.url()));
        assert_has(&run(&session, &command).await, "does not name one valid host");
    }
    let websocket = curl(&server.url()) + " -H 'Connection: Upgrade' -H 'Upgrade: websocket'";
    assert_has(&run(&session, &websocket).await, "no WebSocket");
    assert_eq!([server.seen(), plain.seen()].concat(), [""; 0]);
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn a_name_that_resolves_to_a_private_address_needs_that_address_granted() {
    let server = Server::tls("api.test", reached);
    let by_name = Grant::new().allow_host(server.host());
    for grant in [by_name.clone(), by_name.allow_host(ADDRESS.to_string())] {
        let answer = run(&session(grant).await, &curl(&server.url())).await;
        assert_has(&answer, &format!("[`{}` was refused: it resolves to a private address", server.host()));
    }
    assert_eq!(server.seen(), [""; 0]);
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn a_name_is_resolved_once_and_only_if_it_is_granted() {
    let (server, lookups) = (Server::tls("api.test", reached), Arc::new(AtomicUsize::new(0)));
    let counter = Arc::clone(&lookups);
    let network = network().resolver(move |_| {
        counter.fetch_add(1, Ordering::Relaxed);
        Ok(vec![ADDRESS])
    });
    let session = open(builder(reaching(&server), network)).await;
    assert_has(
        &run(&session, &format!("curl -s https://data.leak.test/ {0} {0}", server.url())).await,
        "REACHEDREACHED",
    );
    assert_eq!(lookups.load(Ordering::Relaxed), 1);
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn a_host_must_prove_its_name_even_if_the_script_does_not_care() {
    let server = Server::tls("api.test", reached);
    let other = format!("other.test:{}", server.port);
    let misnamed = session(reaching(&server).allow_host(&other)).await;
    let untrusting = Network::new().upstream_proxy(None).resolver(|_| Ok(vec![ADDRESS]));
    let untrusted = open(builder(reaching(&server), untrusting)).await;
    for (session, host) in [(misnamed, other), (untrusted, server.host())] {
        let answer = run(&session, &format!("curl -sk https://{host}/")).await;
        assert_has(&answer, &format!("[`{host}` cannot be reached: invalid peer certificate"));
    }
    assert_eq!(server.seen(), [""; 0]);
}
