//! What the variables say, checked.

use std::time::Duration;

use reqwest::Url;

use super::vars::{Provider, Var, Vars};
use crate::space::Policy;
use crate::{AioSandbox, Error, SkillsMode, http};

/// Stands for a bucket's name in [`Config::storage`].
pub(super) const BUCKET: &str = "{bucket}";

pub(crate) struct Config {
    pub(super) provider: Provider,
    pub(super) region: String,
    pub(super) version: String,
    pub(super) skills: Host,
    pub(super) sessions: Host,
    /// The URL of any bucket.
    pub(super) storage: String,
    pub(super) timeout: Duration,
    pub(super) retries: u32,
    pub(crate) mode: Option<SkillsMode>,
    pub(crate) tool_id: Option<String>,
    pub(crate) skills_tool_id: Option<String>,
    pub(crate) self_hosted: Option<AioSandbox>,
    pub(crate) space_ids: String,
    pub(crate) policy: Option<Policy>,
}

pub(super) struct Host {
    pub(super) url: Url,
    /// The name under which requests to it are signed.
    pub(super) service: String,
}

impl Config {
    pub(super) fn read(vars: &Vars) -> Result<Self, Error> {
        let is_byteplus = vars.provider == Provider::BytePlus;
        let region = (vars.get("AGENTKIT_TOOL_REGION"))
            .or(vars.get("REGION").filter(|_| !is_byteplus))
            .or(vars.of_provider("AGENTKIT_REGION"))
            .or(vars.of_provider("REGION"));
        let region = word_or(region, if is_byteplus { "ap-southeast-1" } else { "cn-beijing" })?;
        let (api, storage_domain) = if is_byteplus {
            (format!("agentkit.{region}.byteplusapi.com"), "bytepluses.com")
        } else {
            ("open.volcengineapi.com".to_owned(), "volces.com")
        };

        let host =
            vars.of_provider("AGENTKIT_HOST").unwrap_or(Var { name: "the service's host", value: &api });
        let (scheme, service) = (vars.of_provider("AGENTKIT_SCHEME"), vars.of_provider("AGENTKIT_SERVICE"));
        Ok(Self {
            provider: vars.provider,
            version: word_or(vars.of_provider("AGENTKIT_API_VERSION"), "2025-10-30")?,
            skills: Host::new(
                vars.get("AGENTKIT_TOP_SCHEME").or(scheme),
                vars.get("AGENTKIT_SKILL_HOST").unwrap_or(host),
                vars.get("AGENTKIT_TOOL_SERVICE_CODE").or(service),
            )?,
            sessions: Host::new(scheme, host, service)?,
            storage: (vars.get("AGENTKIT_TOS_URL").map(storage).transpose()?)
                .unwrap_or_else(|| format!("https://{BUCKET}.tos-{region}.{storage_domain}")),
            region,
            timeout: vars.get("AGENTKIT_HTTP_TIMEOUT").map_or(Ok(Duration::from_secs(30)), seconds)?,
            retries: (vars.get("AGENTKIT_HTTP_RETRIES"))
                .map_or(Ok(2), |var| var.value.parse().map_err(|_| var.must_be("a whole number")))?,
            mode: vars.get("SKILLS_MODE").map(mode).transpose()?,
            tool_id: vars.text("AGENTKIT_TOOL_ID"),
            skills_tool_id: vars.text("AGENTKIT_TOOL_ID_SKILLS"),
            self_hosted: vars.get("AIO_SANDBOX_URL").map(|url| self_hosted(url, vars)).transpose()?,
            space_ids: vars.text("SKILL_SPACE_ID").unwrap_or_default(),
            // An empty policy is a mistake, and must not allow every skill.
            policy: vars.raw(Policy::VARIABLE).map(|var| var.value.parse()).transpose()?,
        })
    }
}

impl Host {
    fn new(scheme: Option<Var<'_>>, host: Var<'_>, service: Option<Var<'_>>) -> Result<Self, Error> {
        let scheme = match scheme {
            Some(var) if var.value.eq_ignore_ascii_case("http") => "http",
            Some(var) if !var.value.eq_ignore_ascii_case("https") => return Err(var.must_be("http or https")),
            _ => "https",
        };
        let url = http::parse_url(&format!("{scheme}://{}/", host.value))
            .filter(|_| !host.value.contains(['/', '\\', '@', '?', '#']))
            .ok_or_else(|| host.must_be("a host with an optional port, and no scheme or path"))?;
        Ok(Self { url, service: word_or(service, "agentkit")? })
    }
}

fn word_or(var: Option<Var<'_>>, default: &str) -> Result<String, Error> {
    var.map_or(Ok(default), Var::word).map(str::to_owned)
}

fn storage(var: Var<'_>) -> Result<String, Error> {
    let is_plain = !var.value.contains(['@', '?', '#']);
    http::parse_url(&var.value.replace(BUCKET, "bucket"))
        .filter(|_| is_plain)
        .map(|_| var.value.trim_end_matches('/').to_owned())
        .ok_or_else(|| var.must_be("an HTTP URL with no query, in which {bucket} stands for the bucket"))
}

fn seconds(var: Var<'_>) -> Result<Duration, Error> {
    let duration = var.value.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let sensible = Duration::from_secs(1)..=Duration::from_hours(24);
    duration.filter(|duration| sensible.contains(duration)).ok_or_else(|| var.must_be("1 to 86400 seconds"))
}

fn mode(var: Var<'_>) -> Result<SkillsMode, Error> {
    var.value.parse().map_err(|_| var.must_be("local, skills_sandbox or aio_sandbox"))
}

fn self_hosted(url: Var<'_>, vars: &Vars) -> Result<AioSandbox, Error> {
    http::parse_url(url.value).ok_or_else(|| url.must_be("an HTTP URL"))?;
    AioSandbox::self_hosted(url.value, vars.get("AIO_SANDBOX_API_KEY").map(|key| key.value))
}
