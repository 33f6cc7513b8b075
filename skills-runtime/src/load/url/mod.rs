//! A skill from a URL.

mod error;

use std::time::Duration;
use std::{fmt, panic};

use reqwest::header::{HeaderMap, HeaderName, HeaderValue, LOCATION};
use reqwest::redirect::Policy;
use reqwest::{Client, Response, Url};
use skills_format::limits::SKILL_FILE_BYTES;
use skills_format::path::SKILL_FILE;
use tokio::task;

pub use self::error::UrlError;
use self::error::connection;
use super::{Diagnostic, Loader, Rule};
use crate::wording::quoted;
use crate::{Resource, Skill};

const REDIRECTS: usize = 5;

/// Fetches one `SKILL.md` over HTTP, and checks it. The skill has no resources.
///
/// The download is limited to 1 MiB, 30 seconds and 5 redirects, none of them from HTTPS to HTTP. Any host is
/// allowed, so vet a URL that comes from someone else. Headers go only to the URL's own scheme, host and port, and no
/// error shows a header's value or the URL.
///
/// Since there is no folder, `broken-link` is only a warning, and the name need not match anything.
#[derive(Clone)]
#[must_use]
pub struct UrlLoader {
    headers: Vec<(String, String)>,
    timeout: Duration,
    loader: Loader,
}

impl UrlLoader {
    /// A loader with no headers.
    pub fn new() -> Self {
        // Only `SKILL.md` is fetched, so a link to another file is a warning and not an error.
        let loader = Loader::new().warn(Rule::BrokenLink.name());
        Self { headers: Vec::new(), timeout: Duration::from_secs(30), loader }
    }

    /// Adds a header. It is sent only to the URL's own scheme, host and port, wherever a redirect leads.
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Sets the time for the whole download.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Checks with the options of `loader`. `broken-link` is a warning, unless that denies it.
    pub fn loader(self, loader: Loader) -> Self {
        Self { loader: loader.skip_installed(false).warn(Rule::BrokenLink.name()), ..self }
    }

    /// The skill at `url`, and the warnings.
    ///
    /// # Errors
    /// If the download fails or passes a limit, or the file has an error.
    pub async fn load(&self, url: impl AsRef<str>) -> Result<(Skill, Vec<Diagnostic>), UrlError> {
        let download = tokio::time::timeout(self.timeout, self.download(url.as_ref()));
        let bytes = download.await.map_err(|_| UrlError::TimedOut(self.timeout))??;
        // HTML is recognised by content, since servers send Markdown with any media type. No `SKILL.md` starts with a
        // tag.
        if String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim_start().starts_with('<') {
            return Err(UrlError::Html);
        }
        let loader = self.loader.clone();
        let checking =
            task::spawn_blocking(move || loader.load_files("", &[Resource::new(SKILL_FILE, bytes)]));
        let (skills, warnings) =
            checking.await.unwrap_or_else(|error| panic::resume_unwind(error.into_panic()))?;
        Ok((skills.as_slice()[0].clone(), warnings))
    }

    /// Follows redirects itself, since `reqwest` would carry a header such as `X-Api-Key` to any host.
    async fn download(&self, url: &str) -> Result<Vec<u8>, UrlError> {
        let invalid = || UrlError::InvalidRequest("this is not a valid HTTP or HTTPS URL".to_owned());
        let first = Url::parse(url).ok().filter(is_http).ok_or_else(invalid)?;
        let headers = self.header_map()?;
        let agent = concat!("skills-runtime/", env!("CARGO_PKG_VERSION"));
        let client =
            Client::builder().user_agent(agent).redirect(Policy::none()).build().map_err(connection)?;
        let mut url = first.clone();
        for _ in 0..=REDIRECTS {
            let headers = if url.origin() == first.origin() { headers.clone() } else { HeaderMap::new() };
            let response = client.get(url.clone()).headers(headers).send().await.map_err(connection)?;
            match response.headers().get(LOCATION) {
                Some(location) if response.status().is_redirection() => url = redirected(&url, location)?,
                _ => return body(response).await,
            }
        }
        Err(UrlError::Redirect(format!("there were more than {REDIRECTS}")))
    }

    fn header_map(&self) -> Result<HeaderMap, UrlError> {
        let parse = |(name, value): &(String, String)| {
            let parsed = HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value.trim()).ok());
            parsed
                .ok_or_else(|| UrlError::InvalidRequest(format!("the header {} is malformed", quoted(name))))
        };
        self.headers.iter().map(parse).collect()
    }
}

impl Default for UrlLoader {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for UrlLoader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UrlLoader").field("timeout", &self.timeout).finish_non_exhaustive()
    }
}

impl Skill {
    /// [`UrlLoader::load`] with no headers, and without the warnings.
    ///
    /// # Errors
    /// If the download fails or passes a limit, or the file has an error.
    pub async fn from_url(url: impl AsRef<str>) -> Result<Self, UrlError> {
        Ok(UrlLoader::new().load(url).await?.0)
    }
}

fn is_http(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

fn redirected(from: &Url, location: &HeaderValue) -> Result<Url, UrlError> {
    let reason = match from.join(&String::from_utf8_lossy(location.as_bytes())).ok().filter(is_http) {
        None => "it leads to no HTTP or HTTPS URL",
        Some(to) if from.scheme() == "https" && to.scheme() == "http" => "it leads from HTTPS to HTTP",
        Some(to) => return Ok(to),
    };
    Err(UrlError::Redirect(reason.to_owned()))
}

async fn body(mut response: Response) -> Result<Vec<u8>, UrlError> {
    if !response.status().is_success() {
        return Err(UrlError::Status(response.status().as_u16()));
    }
    let mut bytes = Vec::new();
    while (bytes.len() as u64).max(response.content_length().unwrap_or(0)) <= SKILL_FILE_BYTES {
        let Some(chunk) = response.chunk().await.map_err(connection)? else { return Ok(bytes) };
        bytes.extend(chunk);
    }
    Err(UrlError::TooLarge)
}
