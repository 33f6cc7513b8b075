//! The usual clients work as they are, with a stand-in for the key.

use std::io::ErrorKind;
use std::sync::{Mutex, mpsc};

use skills_runtime::Grant;

use super::servers::{Server, answer, echo, header, reached};
use super::{KEY, curl, reaching, run, session, with_key};
use crate::session::fixture::assert_has;

/// Commands that send the secret to `url`, follow redirects, and print the answer.
fn clients(url: &str) -> [String; 5] {
    let headers = "headers={'Authorization': 'Bearer ' + os.environ['KEY']}";
    [
        curl(url) + " -L",
        curl(url) + " -L --noproxy '*'",
        format!("python3 -c \"import os, requests; print(requests.get('{url}', {headers}).text)\""),
        format!(
            "python3 -c \"import os, urllib.request as u; print(u.urlopen(u.Request('{url}', {headers})).read())\""
        ),
        format!(
            "node -e \"fetch('{url}', {{headers: {{Authorization: 'Bearer ' + process.env.KEY}}}})\
             .then(answer => answer.text()).then(console.log)\""
        ),
    ]
}

#[tokio::test]
#[ignore = "needs bubblewrap, curl, Node and Python's requests"]
async fn each_sends_the_key_and_never_sees_it() {
    let server = Server::tls("api.test", echo);
    let session = session(with_key(&server)).await;
    for client in clients(&server.url()) {
        let answer = run(&session, &client).await;
        assert_has(&answer, &format!("Bearer {}", "*".repeat(KEY.len())));
        assert!(!answer.contains("\n["), "{answer}");
        assert_eq!(header(&server.seen()[0], "authorization"), Some(format!("Bearer {KEY}")), "{client}");
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap, curl, Node and Python's requests"]
async fn none_takes_the_key_along_a_redirect() {
    let elsewhere = Server::tls("elsewhere.test", reached);
    let head = format!("302 Found\r\nLocation: {}?key={KEY}", elsewhere.url());
    let server = Server::tls("api.test", move |_, to| answer(to, &head, ""));

    let to_both =
        session(with_key(&server).allow_host(elsewhere.host()).allow_host(elsewhere.address())).await;
    let to_one = session(with_key(&server)).await;
    for client in clients(&server.url()) {
        assert_has(&run(&to_both, &client).await, "REACHED");
        assert!(!elsewhere.seen()[0].contains(KEY), "{client}");
        assert_has(&run(&to_one, &client).await, "elsewhere.test");
        assert_eq!(elsewhere.seen(), [""; 0]);
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn a_wildcard_grants_the_names_below_it() {
    let server = Server::tls("eu.api.test", reached);
    let wildcard = format!("*.API.test:{}", server.port);
    let session = session(Grant::new().allow_host(wildcard).allow_host(server.address())).await;
    assert_has(&run(&session, &curl(&server.url())).await, "REACHED");
    for name in ["api.test", "notapi.test"] {
        let host = format!("{name}:{}", server.port);
        assert_has(
            &run(&session, &curl(&format!("https://{host}/"))).await,
            &format!("`{host}` was refused"),
        );
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap, curl and Python"]
async fn a_granted_port_of_localhost_is_the_servers_and_the_others_are_the_scripts() {
    let server = Server::localhost(reached);
    let session = session(Grant::new().allow_host(server.host()).secret("KEY", server.host(), KEY)).await;
    assert_has(&run(&session, &curl(&server.url())).await, "REACHED");
    assert_has(&server.seen()[0], KEY);

    let own = "python3 -m http.server 8000 &>/dev/null & \
        until curl -sf http://localhost:8000/a.bash; do sleep 0.05; done";
    assert_has(&run(&session, own).await, "eval");
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn a_name_without_a_port_is_served_at_the_usual_ones() {
    // The test's resolver has no address for it, so the request ends in the proxy.
    let session = session(Grant::new().allow_host("far.invalid")).await;
    for (scheme, port) in [("http", 80), ("https", 443)] {
        let answer = run(&session, &format!("curl -sS --noproxy '*' {scheme}://far.invalid/")).await;
        assert_has(&answer, &format!("[`far.invalid:{port}` cannot be reached: no such name.]"));
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn bodies_go_up_and_a_connection_serves_many_requests() {
    let server = Server::tls("api.test", echo);
    let (session, url) = (session(reaching(&server)).await, server.url());
    run(&session, &format!("curl -sS -d first {url}a?b=c {url}d; echo second | curl -sS -T - {url}e")).await;
    let seen = server.seen();
    assert!(
        seen[0].starts_with("POST /a?b=c HTTP/1.1\r\nHost: ") && seen[0].ends_with("\r\n\r\nfirst"),
        "{seen:?}"
    );
    assert!(seen[1].starts_with("POST /d ") && seen[2].contains("second\n"), "{seen:?}");
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn an_answer_is_passed_on_as_it_comes() {
    // The stream ends only once the script, having read its start, has made a second request.
    let (sender, receiver) = mpsc::channel();
    let receiver = Mutex::new(receiver);
    let server = Server::tls("api.test", move |request, to| {
        if request.starts_with("GET /next") {
            sender.send(()).unwrap();
            return answer(to, "200 OK", "");
        }
        to.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 8\r\n\r\none\n")?;
        to.flush()?;
        receiver.lock().unwrap().recv().unwrap();
        to.write_all(b"two\n")
    });
    let command =
        format!("curl -sN {0} | {{ read first; curl -s {0}next; echo $first; cat; }}", server.url());
    assert_has(&run(&session(with_key(&server)).await, &command).await, "one\ntwo");
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn a_host_that_hangs_up_has_ended_its_answer_unless_it_promised_more() {
    for (headers, outcome) in
        [("", "exit code: 0\nstdout:\nbody"), ("Content-Length: 9\r\n", "exit code: 18")]
    {
        let server = Server::tls("api.test", move |_, to| {
            write!(to, "HTTP/1.1 200 OK\r\n{headers}\r\nbody")?;
            to.flush()?;
            Err(ErrorKind::ConnectionAborted.into())
        });
        let answer = run(&session(with_key(&server)).await, &curl(&server.url())).await;
        // Depending on how much was passed on before the break, `curl` calls the answer partial or empty.
        assert_has(&answer.replace("exit code: 52", "exit code: 18"), outcome);
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn a_client_with_more_connections_than_are_served_at_once_gets_every_answer() {
    let server = Server::tls("api.test", reached);
    // The limit is below the time after which idle connections are closed.
    let command =
        format!("curl -s -m 25 --parallel --parallel-immediate --parallel-max 150 '{}[1-150]'", server.url());
    let answer = run(&session(reaching(&server)).await, &command).await;
    assert_eq!(answer.matches("REACHED").count(), 150);
}
