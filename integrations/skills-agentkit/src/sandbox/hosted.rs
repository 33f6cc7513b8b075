//! Finds or creates a conversation's sandbox, which the service calls a session of a tool.

use std::collections::HashSet;
use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use serde::Deserialize;
use serde_json::json;
use tokio::time;

use super::{Conversation, Endpoint, name};
use crate::cloud::Api;
use crate::http::{self, Backoff};
use crate::space::Policy;
use crate::{AgentKit, Error};

pub(crate) const DEFAULT_LIFETIME: Duration = Duration::from_mins(30);

/// The range of lifetimes that the service accepts.
const SHORTEST_LIFETIME: Duration = Duration::from_mins(1);
const LONGEST_LIFETIME: Duration = Duration::from_hours(24);

/// A sandbox with less time left than this, or than half of a short lifetime, is given no new work.
const LEAST_TIME_LEFT: Duration = Duration::from_mins(5);

/// How long a sandbox may take to be found and to start.
const STARTUP_TIMEOUT: Duration = Duration::from_mins(2);

/// A kind of sandbox that the service hosts.
#[derive(Debug, Clone)]
pub(crate) struct Hosted {
    pub(crate) kit: AgentKit,
    pub(crate) tool_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Page {
    session_infos: Option<Vec<Info>>,
    next_token: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Info {
    session_id: Option<String>,
    user_session_id: Option<String>,
    status: Option<String>,
    created_at: Option<String>,
    expire_at: Option<String>,
    endpoint: Option<String>,
    internal_endpoint: Option<String>,
}

impl Info {
    fn is(&self, status: &str) -> bool {
        self.status.as_ref().is_some_and(|own| own.trim().eq_ignore_ascii_case(status))
    }

    fn ending(&self) -> Option<&'static str> {
        ["failed", "terminating", "terminated"].into_iter().find(|status| self.is(status))
    }

    /// Whether it is alive and will stay so for `time`. If its expiry cannot be read, it is assumed to last.
    fn lasts(&self, time: Duration) -> bool {
        // ISO 8601, in UTC unless it names an offset.
        let parse = |text: &str| {
            text.parse().ok().or_else(|| Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok())
        };
        let end: Option<Timestamp> = self.expire_at.as_deref().map(str::trim).and_then(parse);
        self.ending().is_none() && end.is_none_or(|end| end > Timestamp::now() + time)
    }
}

impl Hosted {
    /// The conversation's sandbox, once it is ready. One that has to be created lasts for `lifetime`.
    pub(crate) async fn connect(&self, owner: &Conversation, lifetime: Duration) -> Result<Endpoint, Error> {
        let connecting = async {
            let session =
                self.find_or_create(owner, lifetime.clamp(SHORTEST_LIFETIME, LONGEST_LIFETIME)).await?;
            self.wait_until_ready(&session).await
        };
        let late = || Error::Sandbox(format!("the sandbox was not ready after {STARTUP_TIMEOUT:?}"));
        time::timeout(STARTUP_TIMEOUT, connecting).await.map_err(|_| late())?
    }

    /// The newest sandbox that has time left, or else a new one.
    async fn find_or_create(&self, owner: &Conversation, lifetime: Duration) -> Result<Info, Error> {
        let _guard = owner.finding.lock().await;
        let first = name::first(&owner.agent, &owner.user, &owner.id);
        let needed = LEAST_TIME_LEFT.min(lifetime / 2);
        let (usable, spent): (Vec<Info>, Vec<Info>) =
            self.list(&first).await?.into_iter().partition(|info| info.lasts(needed));
        if let Some(newest) = usable.into_iter().max_by(|a, b| a.created_at.cmp(&b.created_at)) {
            return Ok(newest);
        }
        let ids: Vec<&str> =
            spent.iter().map(|info| info.session_id.as_deref().unwrap_or_default()).collect();
        self.create(&if ids.is_empty() { first } else { name::successor(&first, ids) }, lifetime).await
    }

    /// The sandbox named `first`, and its successors. A failed listing is an error, since creating a second
    /// sandbox would lose the first's files.
    async fn list(&self, first: &str) -> Result<Vec<Info>, Error> {
        let filters = json!([{"NameContains": "UserSessionId", "Values": [first]}]);
        let mut request = json!({"ToolId": self.tool_id, "Filters": filters, "MaxResults": 100});
        let (mut sessions, mut tokens) = (Vec::new(), HashSet::new());
        loop {
            let page: Page = self.kit.call(Api::Sessions, "ListSessions", &request).await?;
            sessions.extend(page.session_infos.into_iter().flatten());
            let Some(token) = page.next_token.filter(|token| !token.is_empty()) else { break };
            if !tokens.insert(token.clone()) {
                return Err(Error::reply("ListSessions", "its pages repeat"));
            }
            request["NextToken"] = token.into();
        }
        // The filter also finds longer names, which are other people's sandboxes.
        sessions.retain(|info| info.user_session_id.as_deref().map(name::first_of) == Some(first));
        Ok(sessions)
    }

    async fn create(&self, name: &str, lifetime: Duration) -> Result<Info, Error> {
        let seconds = lifetime.as_secs();
        let mut request =
            json!({"ToolId": self.tool_id, "UserSessionId": name, "Ttl": seconds, "TtlUnit": "second"});
        if let Some(policy) = &self.kit.config.policy {
            request["Envs"] = json!([{"Key": Policy::VARIABLE, "Value": json!(policy).to_string()}]);
        }
        self.kit.call(Api::Sessions, "CreateSession", &request).await
    }

    async fn wait_until_ready(&self, found: &Info) -> Result<Endpoint, Error> {
        let id =
            found.session_id.as_ref().ok_or_else(|| Error::Sandbox("the sandbox has no id".to_owned()))?;
        let request = json!({"ToolId": self.tool_id, "SessionId": id});
        let mut backoff = Backoff::polling(Duration::from_secs(1));
        loop {
            let now: Info = self.kit.call(Api::Sessions, "GetSession", &request).await?;
            if let Some(ending) = now.ending() {
                return Err(Error::Sandbox(format!("the sandbox did not start: its status is `{ending}`")));
            }
            if now.is("ready") {
                let urls = [&now.endpoint, &found.endpoint, &now.internal_endpoint, &found.internal_endpoint];
                let url = urls.into_iter().flatten().find_map(|url| http::parse_url(url));
                let url =
                    url.ok_or_else(|| Error::reply("GetSession", "the sandbox has no HTTP endpoint"))?;
                return Ok(Endpoint::new(self.kit.http.clone(), url));
            }
            backoff.pause().await;
        }
    }
}
