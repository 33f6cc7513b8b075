//! Passes one request on to its host, and the answer back.

use std::error::Error;
use std::{future, io, mem};

use futures_util::{StreamExt, TryStreamExt};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, StreamBody};
use hyper::body::{Body as _, Bytes, Frame, Incoming};
use hyper::header::{
    ACCEPT_ENCODING, CONNECTION, CONTENT_ENCODING, CONTENT_LENGTH, HOST, HeaderMap, HeaderValue,
    TRANSFER_ENCODING, UPGRADE,
};
use hyper::{Method, Request, Response, Version};
use skills_format::host::Host;

use super::Proxy;
use super::dial::Connection;
use super::failure::Failure;
use super::scrub::Scrubber;
use super::target::{Target, loopback};

pub(super) type Body = UnsyncBoxBody<Bytes, hyper::Error>;

/// The headers that are about one connection, and so are not passed on to the next.
const HOP_BY_HOP: [&str; 9] = [
    "connection",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];

impl Proxy {
    /// `kept` has the connection that the script's last request used, and gets the one that this request uses.
    pub(super) async fn forward(
        &self,
        target: Target,
        mut request: Request<Incoming>,
        kept: &mut Option<Connection>,
    ) -> Result<Response<Body>, Failure> {
        self.check(&target)?;
        let is_websocket =
            request.headers().get(UPGRADE).is_some_and(|to| to.as_bytes().eq_ignore_ascii_case(b"websocket"));
        if is_websocket || request.method() == Method::CONNECT {
            return Err(Failure::NotHttp(target));
        }
        let scrubber = self.prepare(&target, &mut request);

        let reusable = match kept.take().filter(|kept| kept.target == target) {
            Some(mut connection) => connection.is_ready().await.then_some(connection),
            None => None,
        };
        let connection = kept.insert(if let Some(connection) = reusable {
            connection
        } else {
            let is_granted = |address| self.is_granted(&Host::Address(address), target.port);
            self.shared.dialer.connect(&target, is_granted).await?
        });
        let answer =
            connection.send(request).await.map_err(|error| Failure::unreachable(&target, &*error))?;

        let knows_key = self.secrets.iter().any(|secret| secret.host.matches_host(&target.host));
        if knows_key && is_compressed(answer.headers()) && !answer.body().is_end_stream() {
            return Err(Failure::Compressed(target));
        }
        Ok(scrubbed(answer, scrubber))
    }

    /// Gives `request` the keys that are for `target`. The scrubber knows each form in which a key may come back.
    fn prepare(&self, target: &Target, request: &mut Request<Incoming>) -> Scrubber {
        *request.version_mut() = Version::HTTP_11;
        let (url, is_chunked) = (request.uri().to_string(), request.body().size_hint().exact().is_none());
        let headers = request.headers_mut();
        remove_hop_by_hop(headers);
        if is_chunked {
            headers.insert(TRANSFER_ENCODING, HeaderValue::from_static("chunked"));
        }
        if !self.secrets.is_empty() {
            headers.insert(ACCEPT_ENCODING, HeaderValue::from_static("identity"));
        }

        // `Host` has been checked, so no key is put in it.
        let host = headers.remove(HOST).or_else(|| target.to_string().try_into().ok());
        let mut keys = self.keys();
        for secret in &self.secrets {
            let is_its_host = secret.host.matches(&target.host, target.port);
            let is_private = target.is_tls || loopback(&target.host).is_some();
            let name = &secret.name;
            if is_its_host && is_private {
                keys.extend(secret.put_in(headers));
            } else if secret.is_in(headers) {
                let reason = if is_its_host { "it needs HTTPS" } else { "it is for another host" };
                self.note(&format!("The secret `{name}` was not sent to `{target}`: {reason}"));
            }
            if url.contains(&secret.stand_in) {
                self.note(&format!("The secret `{name}` was not sent in a URL: it can only be in a header"));
            }
        }
        // Some servers want it first.
        let others = mem::replace(headers, host.map(|host| (HOST, host)).into_iter().collect());
        headers.extend(others);
        Scrubber::new(keys)
    }
}

/// Only the status, the headers and the body are kept, since a reason phrase or a trailer could hold a key too.
fn scrubbed(answer: Response<Incoming>, scrubber: Scrubber) -> Response<Body> {
    let (status, mut headers) = (answer.status(), scrubber.headers(answer.headers()));
    // A body with no stated end lasts until the connection closes. Many hosts close it without a word in TLS.
    let ends_at_close = !headers.contains_key(CONTENT_LENGTH) && !headers.contains_key(TRANSFER_ENCODING);
    let goes_on = move |chunk: &hyper::Result<Bytes>| {
        future::ready(!(ends_at_close && chunk.as_ref().is_err_and(is_close)))
    };
    remove_hop_by_hop(&mut headers);
    let chunks = scrubber.body(answer.into_body().into_data_stream().take_while(goes_on));
    let mut response = Response::new(StreamBody::new(chunks.map_ok(Frame::data)).boxed_unsync());
    (*response.status_mut(), *response.headers_mut()) = (status, headers);
    response
}

fn is_close(error: &hyper::Error) -> bool {
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::UnexpectedEof)
}

fn is_compressed(headers: &HeaderMap) -> bool {
    let is_plain = |coding: &str| matches!(coding, "" | "identity" | "chunked");
    !words(headers, CONTENT_ENCODING.as_str())
        .chain(words(headers, TRANSFER_ENCODING.as_str()))
        .all(|coding| is_plain(&coding))
}

fn remove_hop_by_hop(headers: &mut HeaderMap) {
    // A body's length was that of the chunks, if it had any.
    if headers.contains_key(TRANSFER_ENCODING) {
        headers.remove(CONTENT_LENGTH);
    }
    let named: Vec<String> = words(headers, CONNECTION.as_str()).collect();
    for name in named.iter().map(String::as_str).chain(HOP_BY_HOP) {
        headers.remove(name);
    }
}

/// The entries of the list that the headers called `name` make together, in lower case.
fn words(headers: &HeaderMap, name: &str) -> impl Iterator<Item = String> {
    let entries =
        headers.get_all(name).into_iter().flat_map(|value| value.as_bytes().split(|&byte| byte == b','));
    entries.map(|entry| String::from_utf8_lossy(entry.trim_ascii()).to_ascii_lowercase())
}
