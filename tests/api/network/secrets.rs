//! The key goes to its host in a header, and nowhere else.

use std::thread;
use std::time::Duration;

use serde_json::json;
use skills_runtime::{Context, Grant};

use super::servers::{Server, answer, echo, header, reached};
use super::{KEY, builder, curl, network, reaching, run, session, with_key};
use crate::session::fixture::assert_has;

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn the_script_holds_a_stand_in_that_starts_as_the_key_does() {
    let grant = Grant::new().allow_host("api.test").secret("KEY", "api.test", format!("sk-ant-{KEY}"));
    let builder = builder(grant.clone(), network());
    assert!(!format!("{grant:?} {builder:?}").contains(KEY));
    let session = builder.build().unwrap().session(Context::new()).await;
    let answer = run(&session, "env; cat /proc/*/{environ,cmdline} /session/proxy.pem").await;
    assert_has(&answer, "KEY=sk-ant-stand-in-for-KEY");
    assert!(
        !answer.contains("PRIVATE KEY")
            && !format!("{session:?} {}", json!(session.snapshot())).contains(KEY)
    );
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn it_is_not_put_in_a_url_or_a_body() {
    let server = Server::tls("api.test", reached);
    let answer =
        run(&session(with_key(&server)).await, &format!("curl -s -d $KEY {}?key=$KEY", server.url())).await;
    assert_has(&answer, "[The secret `KEY` was not sent in a URL");
    assert!(!server.seen()[0].contains(KEY));
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn it_goes_to_no_other_granted_host_and_not_in_the_clear() {
    let (server, other) = (Server::plain("api.test", reached), Server::tls("other.test", reached));
    let session = session(with_key(&server).allow_host(other.host()).allow_host(other.address())).await;
    for (server, reason) in [(server, "it needs HTTPS"), (other, "it is for another host")] {
        assert_has(&run(&session, &curl(&server.url())).await, reason);
        assert_has(&server.seen()[0], "Bearer stand-in-for-KEY");
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn a_basic_login_gets_it_and_is_scrubbed_as_it_was_encoded() {
    const ENCODED: &str = "bWU6azN5LW9mLXRoZS1TZXJ2ZXI=";
    let server = Server::tls("api.test", echo);
    let answer =
        run(&session(with_key(&server)).await, &format!("curl -s -u me:$KEY {}", server.url())).await;
    assert_eq!(header(&server.seen()[0], "authorization"), Some(format!("Basic {ENCODED}")));
    assert_has(&answer, &format!("Basic {}", "*".repeat(ENCODED.len())));
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn it_is_scrubbed_from_every_part_of_an_answer() {
    let server = Server::tls("api.test", |_, to| {
        write!(to, "HTTP/1.1 401 {KEY}\r\nX-Key: {KEY}\r\nX-{KEY}: 1\r\nTrailer: X-Late\r\n")?;
        write!(to, "Transfer-Encoding: chunked\r\n\r\n")?;
        for letter in format!("<{KEY}>k3y").chars() {
            write!(to, "1\r\n{letter}\r\n")?;
            to.flush()?;
            thread::sleep(Duration::from_millis(2));
        }
        write!(to, "0\r\nX-Late: {KEY}\r\n\r\n")
    });
    let answer =
        run(&session(with_key(&server)).await, &(curl(&server.url()) + " -i -H 'TE: trailers'")).await;
    let stars = "*".repeat(KEY.len());
    for part in ["401 Unauthorized".to_owned(), format!("X-Key: {stars}"), format!("<{stars}>k3y")] {
        assert_has(&answer, &part);
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn an_answer_that_is_compressed_although_that_was_not_asked_is_held_back() {
    let server = Server::tls("api.test", |_, to| answer(to, "200 OK\r\nContent-Encoding: gzip", "PACKED"));
    let command = curl(&server.url()) + " -H 'Accept-Encoding: gzip'";
    let answer = run(&session(with_key(&server)).await, &command).await;
    assert!(answer.contains("it is compressed") && !answer.contains("PACKED"), "{answer}");
    assert_eq!(header(&server.seen()[0], "accept-encoding").unwrap(), "identity");

    assert_has(&run(&session(reaching(&server)).await, &command).await, "PACKED");
    assert_eq!(header(&server.seen()[0], "accept-encoding").unwrap(), "gzip");
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn each_tenant_has_its_own_or_is_told_that_there_is_none() {
    struct Tenant(&'static str);
    let server = Server::tls("api.test", reached);
    let key_of = |context: &Context| context.get::<Tenant>().map(|tenant| tenant.0.to_owned());
    let runtime =
        builder(reaching(&server).secret_with("KEY", server.host(), key_of), network()).build().unwrap();
    for key in ["first-key", "second-key\r\n"] {
        run(&runtime.session(Context::new().with(Tenant(key))).await, &curl(&server.url())).await;
        assert_eq!(header(&server.seen()[0], "authorization"), Some(format!("Bearer {}", key.trim())));
    }
    for context in [Context::new(), Context::new().with(Tenant("")), Context::new().with(Tenant("a\r\nX: b"))]
    {
        let answer = run(&runtime.session(context).await, "echo ${KEY-unset}").await;
        assert_has(&answer, "unset\n[The secret `KEY` is not set");
    }
}
