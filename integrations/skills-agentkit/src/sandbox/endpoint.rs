//! Requests to a sandbox. Its URL is its password, so the URL stays in here.

use std::fmt;
use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Client, RequestBuilder, Url};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::time::Instant;

use crate::Error;
use crate::http::{self, Backoff, Failure, JSON_BYTES};
use crate::secrets::Secrets;

const REQUEST_TIMEOUT: Duration = Duration::from_mins(1);

/// How long a sandbox may be unreachable before it is given up.
const UNREACHABLE_TIMEOUT: Duration = Duration::from_mins(2);

/// A query value shorter than this is not treated as a secret, since hiding it would corrupt ordinary text.
const SHORTEST_KEY: usize = 8;

#[derive(Clone)]
pub(crate) struct Endpoint {
    http: Client,
    url: Url,
    headers: HeaderMap,
    pub(crate) secrets: Secrets,
}

/// Whether a request is sent again after a broken connection or a gateway's error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Repeat {
    /// The request starts something, and may have arrived despite the error.
    Never,
    /// The request is idempotent.
    Freely,
}

impl Endpoint {
    pub(crate) fn new(http: Client, url: Url) -> Self {
        let mut secrets = Secrets::default();
        for part in [url.as_str(), url.authority(), url.password().unwrap_or_default()] {
            secrets.add(part);
        }
        secrets.add(url.domain().filter(|domain| domain.contains('.')).unwrap_or_default());
        let as_sent = url.query().unwrap_or_default().split('&').filter_map(|pair| pair.split_once('='));
        let values = as_sent.map(|(_, value)| value.into()).chain(url.query_pairs().map(|(_, value)| value));
        for value in values.filter(|value| value.len() >= SHORTEST_KEY) {
            secrets.add(value);
        }
        Self { http, url, headers: HeaderMap::new(), secrets }
    }

    /// Sends `token`, if there is one, with each request.
    pub(crate) fn with_token(mut self, header: &'static str, token: Option<&str>) -> Result<Self, Error> {
        if let Some(token) = token {
            let invalid = |_| Error::Config(format!("the token for `{header}` cannot be sent in a header"));
            let mut value = HeaderValue::from_str(token).map_err(invalid)?;
            value.set_sensitive(true);
            self.headers.insert(header, value);
            self.secrets.add(token);
        }
        Ok(self)
    }

    pub(crate) async fn post<T: DeserializeOwned>(
        &self,
        operation: &'static str,
        route: &[&str],
        body: &Value,
        repeat: Repeat,
    ) -> Result<T, Error> {
        let request = || {
            let request = self.http.post(self.url_of(route)).timeout(REQUEST_TIMEOUT);
            request.header(CONTENT_TYPE, "application/json").body(body.to_string())
        };
        http::decode(operation, &self.send(operation, request, JSON_BYTES, repeat).await?, &self.secrets)
    }

    pub(crate) async fn get(
        &self,
        operation: &'static str,
        route: &[&str],
        (key, value): (&str, &str),
        limit: u64,
    ) -> Result<Vec<u8>, Error> {
        let mut url = self.url_of(route);
        url.query_pairs_mut().append_pair(key, value);
        let request = || self.http.get(url.clone()).timeout(http::FILE_TIMEOUT);
        self.send(operation, request, limit, Repeat::Freely).await
    }

    /// Appends `route` to the path, unless it ends in that already. The query stays.
    fn url_of(&self, route: &[&str]) -> Url {
        let mut url = self.url.clone();
        let is_there = url.path().trim_end_matches('/').ends_with(&format!("/{}", route.join("/")));
        let mut path = url.path_segments_mut().expect("an HTTP URL has a path");
        path.pop_if_empty().extend(if is_there { &[] } else { route });
        drop(path);
        url
    }

    async fn send(
        &self,
        operation: &'static str,
        request: impl Fn() -> RequestBuilder,
        limit: u64,
        repeat: Repeat,
    ) -> Result<Vec<u8>, Error> {
        let (start, mut backoff) = (Instant::now(), Backoff::polling(Duration::from_secs(2)));
        loop {
            let sent = http::send(request().headers(self.headers.clone()), limit).await;
            let is_transient = match &sent {
                Ok(reply) => matches!(reply.status.as_u16(), 429 | 502..=504),
                Err(failure) => !matches!(failure, Failure::TooLarge(_)),
            };
            if !is_transient || repeat == Repeat::Never || start.elapsed() > UNREACHABLE_TIMEOUT {
                let reply = sent.map_err(|failure| failure.into_error(operation, &self.secrets))?;
                return reply.into_body(operation);
            }
            backoff.pause().await;
        }
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint").finish_non_exhaustive()
    }
}
