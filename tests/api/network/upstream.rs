//! The server's own proxy is used. It knows the name `far.invalid`, which the server's resolver does not.

use std::io::{self, BufReader, Write};
use std::net::TcpStream;
use std::sync::mpsc;
use std::thread;

use skills_runtime::{Grant, Session};

use super::servers::{ADDRESS, Server, answer, header, listen, reached, read_until};
use super::{KEY, builder, curl, network, run, with_key};
use crate::session::fixture::{assert_has, open};

/// `me:pass`.
const LOGIN: &str = "Basic bWU6cGFzcw==";

async fn through(port: u16, grant: Grant) -> Session {
    open(builder(grant, network().upstream_proxy(Some(&format!("http://me:pass@{ADDRESS}:{port}"))))).await
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn https_goes_through_a_tunnel_in_which_the_proxy_sees_no_key() {
    let (server, (sender, heads)) = (Server::tls("far.invalid", reached), mpsc::channel());
    let address = server.address();
    let proxy = listen(ADDRESS, move |mut near| {
        sender.send(read_until(&mut BufReader::new(&near), "\r\n\r\n")?).unwrap();
        near.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        let far = TcpStream::connect(&address)?;
        thread::scope(|scope| {
            scope.spawn(|| io::copy(&mut &far, &mut &near));
            io::copy(&mut &near, &mut &far).map(drop)
        })
    });
    assert_has(&run(&through(proxy, with_key(&server)).await, &curl(&server.url())).await, "REACHED");

    let (head, request) = (heads.recv().unwrap(), server.seen().remove(0));
    assert!(head.starts_with(&format!("CONNECT {} ", server.host())) && !head.contains(KEY), "{head}");
    assert_eq!(header(&head, "proxy-authorization").unwrap(), LOGIN);
    assert!(request.contains(KEY) && !request.contains(LOGIN), "{request}");
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn http_is_addressed_to_the_proxy_but_for_a_loopback_address() {
    let (proxy, local) = (Server::plain("proxy.test", reached), Server::plain("api.test", reached));
    let grant = Grant::new().allow_host("far.invalid").allow_host(local.address());
    let session = through(proxy.port, grant.secret("KEY", local.address(), KEY)).await;
    assert_has(&run(&session, "curl -s http://far.invalid/a?b").await, "REACHED");
    let request = proxy.seen().remove(0);
    assert!(request.starts_with("GET http://far.invalid:80/a?b ") && request.contains(LOGIN), "{request}");

    run(&session, &curl(&format!("http://{}/", local.address()))).await;
    assert_has(&local.seen()[0], KEY);
    assert_eq!(proxy.seen(), [""; 0]);
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn the_proxys_refusal_is_passed_on_and_it_is_not_asked_for_a_private_address() {
    let proxy = Server::plain("proxy.test", |_, to| answer(to, "407 Who", ""));
    let session = through(proxy.port, Grant::new().allow_host("far.invalid").allow_host("api.test")).await;
    assert_has(&run(&session, "curl -s https://api.test/").await, "a private address");
    assert_eq!(proxy.seen(), [""; 0]);
    assert_has(&run(&session, "curl -s https://far.invalid/").await, "upstream proxy answered 407");
}
