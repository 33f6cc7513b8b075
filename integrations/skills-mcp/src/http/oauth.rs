//! Tells a client where to get a token, with the protected-resource metadata of RFC 9728.

use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::response::Response;
use axum::routing::get;
use axum::{Json, Router, middleware};
use serde_json::Value;

const WELL_KNOWN: &str = "/.well-known/oauth-protected-resource";

/// The `WWW-Authenticate` header that points to `metadata`. `None` unless its `resource` is a URL.
pub(super) fn challenge(metadata: &Value) -> Option<HeaderValue> {
    let resource: Uri =
        metadata["resource"].as_str().filter(|url| !url.contains(['"', '\\']))?.parse().ok()?;
    let (scheme, authority, path) = (resource.scheme()?, resource.authority()?, resource.path());
    let url = format!("{scheme}://{authority}{WELL_KNOWN}{}", path.trim_end_matches('/'));
    format!("Bearer resource_metadata=\"{url}\"").try_into().ok()
}

/// Makes each 401 of `router` point to `metadata`, and serves that to anyone.
pub(super) fn publish(router: Router, metadata: &Value) -> Router {
    let challenge = challenge(metadata);
    let point = move |mut response: Response| {
        if let Some(challenge) = challenge.clone().filter(|_| response.status() == StatusCode::UNAUTHORIZED) {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, challenge);
        }
        async move { response }
    };
    // Behind a proxy the resource can have any path, and clients also try the address without one.
    let document = get(Json(metadata.clone()));
    router
        .layer(middleware::map_response(point))
        .route(WELL_KNOWN, document.clone())
        .route(&format!("{WELL_KNOWN}/{{*path}}"), document)
}
