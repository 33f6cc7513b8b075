//! Signed calls: the envelope, and when a call is repeated.

use std::time::Duration;

use jiff::Timestamp;
use reqwest::{RequestBuilder, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::credentials::Keys;
use super::signature::{Headers, Payload, Signable};
use crate::http::{self, Backoff, Failure, JSON_BYTES, Reply};
use crate::secrets::Secrets;
use crate::{AgentKit, Error};

/// If a server asks for a longer pause than this, the call fails instead of waiting.
const LONGEST_PAUSE: Duration = Duration::from_mins(2);

/// An error that mentions one of these is retried once, since the keys may just have been renewed.
const STALE_KEYS: [&str; 6] = [
    "invalidaccesskey",
    "signaturedoesnotmatch",
    "expiredtoken",
    "invalidsecuritytoken",
    "invalidtoken",
    "requestexpired",
];

/// The two groups of actions, which can be sent to different hosts.
#[derive(Clone, Copy)]
pub(crate) enum Api {
    Skills,
    Sessions,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Envelope<T> {
    result: T,
}

impl AgentKit {
    /// Calls an action, and gives its `Result`.
    pub(crate) async fn call<T: DeserializeOwned>(
        &self,
        api: Api,
        action: &'static str,
        body: &Value,
    ) -> Result<T, Error> {
        let config = &self.config;
        let host = match api {
            Api::Skills => &config.skills,
            Api::Sessions => &config.sessions,
        };
        let (mut url, body) = (host.url.clone(), body.to_string());
        url.query_pairs_mut().append_pair("Action", action).append_pair("Version", &config.version);
        let payload = Payload::Action { service: &host.service, body: &body };
        let signable = Signable { url: &url, region: &config.region, payload };
        let (answer, secrets) = self.send_signed(action, &signable, JSON_BYTES).await?;
        http::decode(action, &answer, &secrets).map(|Envelope { result }| result)
    }

    /// Gives the body of a success, and the keys that signed the request, to be kept out of any later error.
    pub(super) async fn send_signed(
        &self,
        operation: &'static str,
        signable: &Signable<'_>,
        limit: u64,
    ) -> Result<(Vec<u8>, Secrets), Error> {
        let mut is_retry = false;
        loop {
            let keys = self.credentials.keys().await?;
            let secrets = keys.secrets();
            let sent = self.send_patiently(|| self.request(signable, &keys), limit).await;
            let reply = sent.map_err(|failure| failure.into_error(operation, &secrets))?;
            match refusal(operation, &reply, &secrets) {
                Some(error) if !is_retry && blames_keys(&error) => is_retry = true,
                Some(error) => return Err(error),
                None => return Ok((reply.into_body(operation)?, secrets)),
            }
        }
    }

    /// Repeats a request only where the server has not acted on it, so that nothing is created twice.
    pub(super) async fn send_patiently(
        &self,
        request: impl Fn() -> RequestBuilder,
        limit: u64,
    ) -> Result<Reply, Failure> {
        const BUSY: [StatusCode; 2] = [StatusCode::TOO_MANY_REQUESTS, StatusCode::SERVICE_UNAVAILABLE];

        let mut backoff = Backoff::new(Duration::from_millis(500), LONGEST_PAUSE);
        for _ in 0..self.config.retries {
            match http::send(request(), limit).await {
                Err(Failure::Unsent(_)) => backoff.pause().await,
                Ok(reply) if BUSY.contains(&reply.status) => match reply.retry_after {
                    Some(pause) if pause > LONGEST_PAUSE => return Ok(reply),
                    Some(pause) => tokio::time::sleep(pause).await,
                    None => backoff.pause().await,
                },
                ending => return ending,
            }
        }
        http::send(request(), limit).await
    }

    fn request(&self, signable: &Signable<'_>, keys: &Keys) -> RequestBuilder {
        let (url, mut headers) = (signable.url.clone(), Headers::new());
        let request = match signable.payload {
            Payload::Action { body, .. } => {
                headers.insert("content-type".to_owned(), "application/json".to_owned());
                self.http.post(url).body(body.to_owned()).timeout(self.config.timeout)
            }
            Payload::Object => self.http.get(url).timeout(http::FILE_TIMEOUT),
        };
        let headers = signable.sign(headers, keys, Timestamp::now());
        headers.into_iter().fold(request, |request, (name, value)| request.header(name, value))
    }
}

/// The service's own error. The API puts it in an envelope, even under status 200, and storage does not.
fn refusal(operation: &'static str, reply: &Reply, secrets: &Secrets) -> Option<Error> {
    let body: Value = serde_json::from_slice(&reply.body).ok()?;
    let (about, error) = match body.get("ResponseMetadata") {
        Some(metadata) => (metadata, metadata.get("Error").filter(|error| !error.is_null())?),
        None => body.get("Code").map(|_| (&body, &body))?,
    };
    let text = |value: &Value| secrets.excerpt(value.as_str().unwrap_or("unknown"));
    let (code, message) = (text(&error["Code"]), text(&error["Message"]));
    Some(Error::Service { operation, code, message, request_id: text(&about["RequestId"]) })
}

fn blames_keys(error: &Error) -> bool {
    let text = error.to_string().to_lowercase();
    STALE_KEYS.iter().any(|sign| text.contains(sign))
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use skills_agentkit_mock::{Mock, SKILL_TOOL};

    use super::*;

    /// Checks the mock's own strictness, which the other tests rely on. The public API cannot make such calls.
    #[tokio::test]
    async fn the_mock_refuses_unknown_actions_and_bad_fields() {
        let mock = Mock::start().unwrap();
        let kit = AgentKit::from_vars(mock.vars()).unwrap();
        let create = |name: &str, ttl: u32| json!({"ToolId": SKILL_TOOL, "UserSessionId": name, "Ttl": ttl, "TtlUnit": "second"});
        for (action, body, problem) in [
            ("CreateSession", create("a@b", 60), "UserSessionId"),
            ("CreateSession", create(&"a".repeat(201), 60), "UserSessionId"),
            ("CreateSession", create("a", 59), "Ttl"),
            ("CreateSession", create("a", 86_401), "Ttl"),
            ("GetTools", json!({"ToolId": SKILL_TOOL}), "unknown variant `GetTools`"),
            ("GetTool", json!({"ToolId": SKILL_TOOL, "Name": "a"}), "unknown field `Name`"),
            ("GetTool", json!({}), "missing field `ToolId`"),
        ] {
            let error = kit.call::<Value>(Api::Skills, action, &body).await.unwrap_err().to_string();
            assert!(error.contains(problem), "{error}");
        }
        assert_eq!(mock.refusals().len(), 7);
    }
}
