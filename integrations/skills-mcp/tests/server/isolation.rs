//! One HTTP client never sees another's session.

use reqwest::Method;
use serde_json::json;
use skills_mcp::Http;
use skills_runtime::{Activation, Context, Scripts, Verdict};

use crate::fixture::{User, call, guarded, load, runtime, server};
use crate::web::Web;
use crate::wire::{HANDSHAKE, STATELESS, column};

/// Takes the `Authorization` header for the user's name.
fn by_name() -> Http {
    Http::new().authenticate(|headers| async move {
        Some(Context::new().with(User(headers.get("authorization")?.to_str().ok()?.to_owned())))
    })
}

#[tokio::test]
async fn each_client_has_its_own_context() {
    let web = Web::serve(server(runtime()), by_name()).await;
    assert_eq!(web.status().await, 401);
    for (user, skills) in [("clerk", 2), ("guest", 1)] {
        let stateless = web.with("authorization", user);
        for client in [stateless.connect().await.unwrap(), stateless] {
            assert_eq!(client.call(call("whoami")).await, user);
            assert_eq!(column(&client.ask("skills/list", json!({})).await, "skills", "uri").len(), skills);
        }
    }
}

#[tokio::test]
async fn a_sessions_id_is_useless_with_other_credentials() {
    let web = Web::serve(server(runtime()), by_name()).await;
    let clerk = web.with("authorization", "clerk").connect().await.unwrap();
    let guest = clerk.with("authorization", "guest");
    assert_eq!(guest.status().await, 404);
    for method in [Method::GET, Method::DELETE] {
        assert_eq!(guest.request(method).send().await.unwrap().status(), 404);
    }
    assert_eq!(clerk.call(call("whoami")).await, "clerk");
}

#[tokio::test]
async fn what_one_session_does_reaches_no_other() {
    let runtime = runtime().activation(Activation::OnLoad).tool(guarded("wipe", || Verdict::abort("no")));
    let web = Web::serve(server(runtime).require_sessions(false), Http::new()).await;
    let (first, second) = (web.connect().await.unwrap(), web.connect().await.unwrap());
    for client in [&first, &web] {
        client.call(load("billing")).await;
    }
    assert_eq!(first.call(call("invoice")).await, "invoice");
    for client in [&first, &web] {
        assert!(client.call(call("wipe")).await.contains("ended the run"));
    }

    for other in [second, first.with("mcp-protocol-version", STATELESS), web] {
        assert!(other.call(call("invoice")).await.starts_with("call `load_skill`"));
    }
}

#[tokio::test]
async fn a_workspace_is_of_one_session_or_one_stateless_request() {
    let runtime = runtime().scripts(Scripts::unconfined()).workspace_tools(true);
    let web = Web::serve(server(runtime).require_sessions(false), Http::new()).await;
    let (first, second) = (web.connect().await.unwrap(), web.connect().await.unwrap());
    let write = json!({"name": "write_file", "arguments": {"path": "note.txt", "content": "private"}});
    for client in [&first, &web] {
        assert_eq!(client.ask("tools/call", write.clone()).await["result"]["isError"], false);
    }

    let read = json!({"name": "read_file", "arguments": {"path": "note.txt"}});
    assert!(first.call(read.clone()).await.contains("private"));
    for other in [second, web] {
        assert_eq!(other.ask("tools/call", read.clone()).await["result"]["isError"], true);
    }
}

#[tokio::test]
async fn a_server_that_requires_sessions_sends_stateless_clients_to_the_handshake() {
    let with_workspace = runtime().scripts(Scripts::unconfined()).workspace_tools(true);
    for server in [
        server(runtime()).require_sessions(true),
        server(runtime().activation(Activation::OnLoad)),
        server(runtime().checklist(true)),
        server(with_workspace),
    ] {
        let web = Web::serve(server, Http::new()).await;
        for (method, params) in [("server/discover", json!({})), ("tools/call", call("invoice"))] {
            let error = web.ask(method, params).await["error"].take();
            assert_eq!(error["data"]["supported"].as_array().unwrap().last().unwrap(), HANDSHAKE, "{error}");
        }
        let client = web.connect().await.unwrap();
        client.call(load("billing")).await;
        assert_eq!(client.call(call("invoice")).await, "invoice");
    }
}

#[tokio::test]
async fn a_session_can_be_tied_to_another_header() {
    let web = Web::serve(server(runtime()), Http::new().credential_header("X-Api-Key")).await;
    let clerk = web.with("x-api-key", "clerk").connect().await.unwrap();
    assert_eq!(clerk.with("x-api-key", "guest").status().await, 404);
    assert_eq!(clerk.status().await, 200);
}

#[tokio::test]
async fn a_session_is_tied_to_whichever_header_tells_clients_apart() {
    let by = |name: &'static str| {
        Http::new().authenticate(move |headers| async move {
            Some(Context::new().with(User(headers.get(name)?.to_str().ok()?.to_owned())))
        })
    };
    for name in ["x-api-key", "cookie", "x-forwarded-user", "mcp-tenant"] {
        let web = Web::serve(server(runtime()), by(name)).await.with("authorization", "the proxy's");
        let clerk = web.with(name, "clerk").connect().await.unwrap();
        assert_eq!(clerk.with(name, "guest").status().await, 404, "{name}");
        let traced = clerk.with("traceparent", "00-1-2-01").with("x-request-id", "7");
        assert_eq!(traced.call(call("whoami")).await, "clerk");
        assert_eq!(traced.request(Method::DELETE).send().await.unwrap().status(), 204);
    }

    let web = Web::serve(server(runtime()), by("x-api-key").credential_header("x-api-key")).await;
    let clerk = web.with("x-api-key", "clerk").connect().await.unwrap();
    assert_eq!(clerk.with("x-nonce", "2").status().await, 200);
}
