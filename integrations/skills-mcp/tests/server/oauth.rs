//! How a client that has no token finds where to get one.

use reqwest::Method;
use serde_json::{Value, json};
use skills_mcp::Http;

use crate::fixture::{runtime, server};
use crate::web::Web;

#[tokio::test]
async fn a_refusal_points_to_metadata_that_anyone_can_read() {
    let metadata =
        json!({"resource": "https://a.example/team/mcp", "authorization_servers": ["https://b.example"]});
    let web =
        Web::serve(server(runtime()), Http::new().bearer_token("a").resource_metadata(metadata.clone()))
            .await;
    assert_eq!(
        web.post("tools/list", json!({})).await.headers()["www-authenticate"],
        r#"Bearer resource_metadata="https://a.example/.well-known/oauth-protected-resource/team/mcp""#
    );
    for path in ["", "/team/mcp"] {
        let mut anyone = web.clone();
        anyone.url = web.url.replace("/mcp", &format!("/.well-known/oauth-protected-resource{path}"));
        let body = anyone.request(Method::GET).send().await.unwrap().text().await.unwrap();
        assert_eq!(body.parse::<Value>().unwrap(), metadata);
    }
    assert_eq!(web.with("authorization", "Bearer a").status().await, 200);
}

#[tokio::test]
async fn metadata_without_the_servers_url_is_refused() {
    for metadata in [json!([]), json!({"resource": "/mcp"})] {
        let error = server(runtime()).bind(Http::new().resource_metadata(metadata)).await.unwrap_err();
        assert!(error.to_string().contains("`resource`"), "{error}");
    }
}
