//! One HTTP exchange, bounded in size, and the pauses between several.

use std::iter;
use std::net::IpAddr;
use std::time::Duration;

use reqwest::header::RETRY_AFTER;
use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, StatusCode, Url};
use serde::de::DeserializeOwned;
use tokio::runtime::Handle;

use crate::Error;
use crate::secrets::Secrets;

/// The most bytes in an answer that is not a file.
pub(crate) const JSON_BYTES: u64 = 32 << 20;

/// How long a file may take to arrive.
pub(crate) const FILE_TIMEOUT: Duration = Duration::from_mins(5);

/// An HTTP client for the URL `home`, and for any host that its answers point to.
pub(crate) fn client(home: &Url) -> Result<Client, Error> {
    let builder = Client::builder()
        .user_agent(concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION")))
        // Redirects are off: following one could send a token to another host, or repeat a request.
        .redirect(Policy::none())
        .connect_timeout(Duration::from_secs(10))
        // Common servers close idle connections after five seconds. A request sent just then would fail and cannot be
        // retried safely, so ours are dropped earlier.
        .pool_idle_timeout(Duration::from_secs(4));
    let host = home.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
    let built = if is_local { builder.no_proxy() } else { builder }.build();
    built.map_err(|error| Error::Config(format!("HTTP cannot be set up: {}", cause(error))))
}

pub(crate) fn parse_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

pub(crate) struct Reply {
    pub(crate) status: StatusCode,
    pub(crate) retry_after: Option<Duration>,
    pub(crate) body: Vec<u8>,
}

pub(crate) enum Failure {
    /// No connection was made, so the server has done nothing.
    Unsent(String),
    /// The server may have acted.
    Unanswered(String),
    TooLarge(u64),
}

/// Sends `request`, and reads at most `limit` bytes of the answer.
pub(crate) async fn send(request: RequestBuilder, limit: u64) -> Result<Reply, Failure> {
    let mut response = request.send().await?;
    if response.content_length().is_some_and(|length| length > limit) {
        return Err(Failure::TooLarge(limit));
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if (body.len() + chunk.len()) as u64 > limit {
            return Err(Failure::TooLarge(limit));
        }
        body.extend_from_slice(&chunk);
    }
    let seconds = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
    Ok(Reply { status: response.status(), retry_after: seconds.map(Duration::from_secs), body })
}

impl Reply {
    /// The body of a success. That of a failure is dropped, since a gateway's error page may repeat the URL.
    pub(crate) fn into_body(self, operation: &'static str) -> Result<Vec<u8>, Error> {
        if self.status.is_success() {
            return Ok(self.body);
        }
        Err(Error::Status { operation, status: self.status.as_u16() })
    }
}

pub(crate) fn decode<T: DeserializeOwned>(
    operation: &'static str,
    body: &[u8],
    secrets: &Secrets,
) -> Result<T, Error> {
    serde_json::from_slice(body).map_err(|error| Error::reply(operation, secrets.excerpt(&error.to_string())))
}

impl Failure {
    pub(crate) fn into_error(self, operation: &'static str, secrets: &Secrets) -> Error {
        match self {
            Self::Unsent(reason) | Self::Unanswered(reason) => {
                Error::Connection { operation, reason: secrets.excerpt(&reason) }
            }
            Self::TooLarge(limit) => Error::reply(operation, format!("it is larger than {limit} bytes")),
        }
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        if error.is_connect() { Self::Unsent(cause(error)) } else { Self::Unanswered(cause(error)) }
    }
}

/// The innermost cause is the one that says what happened.
fn cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    causes.last().unwrap_or(&error).to_string()
}

/// Pauses that double, up to a longest one.
pub(crate) struct Backoff {
    next: Duration,
    longest: Duration,
}

impl Backoff {
    pub(crate) fn new(first: Duration, longest: Duration) -> Self {
        Self { next: first, longest }
    }

    /// The pauses for polling. They start short, so that quick work gets a quick answer.
    pub(crate) fn polling(longest: Duration) -> Self {
        Self::new(Duration::from_millis(125), longest)
    }

    pub(crate) async fn pause(&mut self) {
        tokio::time::sleep(self.next).await;
        self.next = self.longest.min(self.next * 2);
    }
}

/// Lets a request that starts something get its answer even if the caller is dropped.
///
/// The output is then dropped too, so a guard in it can end what was started.
pub(crate) async fn to_its_end<T: Send + 'static>(
    request: impl Future<Output = Result<T, Error>> + Send + 'static,
) -> Result<T, Error> {
    tokio::spawn(request).await.map_err(|error| Error::Sandbox(error.to_string()))?
}

/// Sends a clean-up request without waiting for it, for use in `Drop`.
pub(crate) fn in_background<E: std::fmt::Display>(
    purpose: &'static str,
    request: impl Future<Output = Result<(), E>> + Send + 'static,
) {
    let Ok(runtime) = Handle::try_current() else {
        return tracing::warn!("cannot {purpose} outside a Tokio runtime");
    };
    runtime.spawn(async move {
        if let Err(error) = request.await {
            tracing::warn!(%error, "cannot {purpose}");
        }
    });
}
