//! Requests to a server of chat completions.

use std::time::{Duration, SystemTime};
use std::{env, fmt};

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue, RETRY_AFTER};
use reqwest::{StatusCode, Url};
use serde_json::{Value, json};
use skills_runtime::ToolSpec;

use crate::output;

const KEY_VARIABLE: &str = "OPENAI_API_KEY";
const DEFAULT_URL: &str = "https://api.openai.com/v1";

/// A shorter key, as a local server takes, is no secret, and would be found in any text.
const SECRET_BYTES: usize = 8;

/// The first wait before a retry, unless the server names one. It doubles each time.
const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_mins(5);

/// An error that every other request would meet too, so that the run stops.
#[derive(Debug)]
pub(super) struct Fatal(String);

pub(super) struct Client {
    http: reqwest::Client,
    url: Url,
    pub(super) model: String,
    key: String,
    timeout: Duration,
}

/// What the model said.
pub(super) struct Reply {
    /// Whole, since some servers need their own fields back.
    pub(super) message: Value,
    pub(super) tokens: u64,
    /// Whether the server ended it at a limit on tokens.
    pub(super) is_cut: bool,
}

impl Client {
    pub(super) fn new(model: &str, base_url: Option<&str>, timeout: Duration) -> Result<Self> {
        let key = env::var(KEY_VARIABLE).unwrap_or_default().trim().to_owned();
        ensure!(
            base_url.is_some() || !key.is_empty(),
            "set `{KEY_VARIABLE}`, or name another server with `--base-url`"
        );
        let url = Url::parse(base_url.unwrap_or(DEFAULT_URL))
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.context("write `--base-url` as in `http://localhost:8080/v1`")?;
        let base = url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        url.set_path(&format!("{base}/chat/completions"));

        let mut headers =
            HeaderMap::from_iter([(CONTENT_TYPE, HeaderValue::from_static("application/json"))]);
        if !key.is_empty() {
            let mut bearer = HeaderValue::try_from(format!("Bearer {key}"))
                .with_context(|| format!("`{KEY_VARIABLE}` has a character that no key has"))?;
            bearer.set_sensitive(true);
            headers.insert(AUTHORIZATION, bearer);
        }
        let http = reqwest::Client::builder().default_headers(headers).timeout(timeout).build()?;
        Ok(Self { http, url, model: model.to_owned(), key, timeout })
    }

    pub(super) async fn complete(&self, messages: &[Value], tools: &[ToolSpec]) -> Result<Reply> {
        let mut request = json!({"model": self.model, "messages": messages});
        // Servers refuse an empty list.
        if !tools.is_empty() {
            request["tools"] = tools.iter().map(function).collect();
        }
        let text = self.post(request.to_string()).await?;
        let answer: Value = serde_json::from_str(&text).unwrap_or_default();
        let choice = &answer["choices"][0];
        ensure!(
            choice["message"].is_object(),
            "the server's answer is no chat completion: {}",
            complaint(&text)
        );
        Ok(Reply {
            message: choice["message"].clone(),
            tokens: answer["usage"]["total_tokens"].as_u64().unwrap_or_default(),
            is_cut: choice["finish_reason"] == "length",
        })
    }

    /// Gives the body of the answer, after any retries.
    async fn post(&self, body: String) -> Result<String> {
        let mut tries = 0;
        loop {
            let sent = self.http.post(self.url.clone()).body(body.clone()).send().await;
            let response = sent.map_err(|error| self.failure(error))?;
            let (status, asked_wait) = (response.status(), retry_after(response.headers()));
            let mut text = response.text().await.map_err(|error| self.failure(error))?;
            if self.key.len() >= SECRET_BYTES {
                text = text.replace(&self.key, "[key]");
            }
            if status.is_success() {
                return Ok(text);
            }
            let message = format!("the server answered {status}: {}", complaint(&text));
            let retries = match status {
                StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                    bail!(Fatal(format!("{message}; check `{KEY_VARIABLE}`")))
                }
                StatusCode::NOT_FOUND => bail!(Fatal(format!(
                    "{message}; check `--model`, and `--base-url`, which usually ends in `/v1`"
                ))),
                StatusCode::TOO_MANY_REQUESTS if text.contains("insufficient_quota") => bail!(Fatal(message)),
                // A local server is unavailable while it loads its model.
                StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => 6,
                _ if status.is_server_error() => 2,
                _ => 0,
            };
            let wait = asked_wait.unwrap_or(FIRST_WAIT * (1 << tries));
            ensure!(wait <= LONGEST_WAIT, Fatal(format!("{message}; it asks to wait {} s", wait.as_secs())));
            ensure!(tries < retries, message);
            output::note(&format!("{message}; trying again in {:.1} s", wait.as_secs_f64()));
            tokio::time::sleep(wait).await;
            tries += 1;
        }
    }

    fn failure(&self, error: reqwest::Error) -> anyhow::Error {
        let (is_timeout, is_connect) = (error.is_timeout(), error.is_connect());
        // The whole URL may hold a password.
        let (error, server) = (anyhow!(error.without_url()), self.url.origin().ascii_serialization());
        if is_connect {
            anyhow!(Fatal(format!("cannot reach {server}: {}", error.root_cause())))
        } else if is_timeout {
            anyhow!(
                "the request timed out after {} s; `--request-timeout` allows more",
                self.timeout.as_secs()
            )
        } else {
            error.context(format!("the request to {server} failed"))
        }
    }
}

impl Reply {
    /// Its words, without the reasoning that some models put before them.
    pub(super) fn text(&self) -> String {
        let content = &self.message["content"];
        let parts = content.as_array().into_iter().flatten().map(|part| &part["text"]);
        let text: String = [content].into_iter().chain(parts).filter_map(Value::as_str).collect();
        text.split_once("</think>").map_or(&*text, |(_, rest)| rest).trim().to_owned()
    }
}

fn function(tool: &ToolSpec) -> Value {
    let function =
        json!({"name": tool.name(), "description": tool.description(), "parameters": tool.parameters()});
    json!({"type": "function", "function": function})
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(RETRY_AFTER)?.to_str().ok()?;
    match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => {
            Some(httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).unwrap_or_default())
        }
    }
}

/// The message in a server's error, or else the start of what it sent.
fn complaint(body: &str) -> String {
    let answer: Value = serde_json::from_str(body).unwrap_or_default();
    super::report::cut(answer["error"]["message"].as_str().unwrap_or(body).trim(), 300)
}

impl fmt::Display for Fatal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
