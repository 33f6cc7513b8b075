//! Finds or creates a conversation's sandbox, which the service calls a session of a tool.

use std::collections::HashSet;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::time;

use super::{Conversation, Endpoint};
use crate::cloud::Api;
use crate::http::{self, Backoff};
use crate::space::Policy;
use crate::{AgentKit, Error};

pub(crate) const DEFAULT_LIFETIME: Duration = Duration::from_mins(30);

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
}

impl Hosted {
    /// The conversation's sandbox, once it is ready. One that has to be created lasts for `lifetime`.
    pub(crate) async fn connect(&self, owner: &Conversation, lifetime: Duration) -> Result<Endpoint, Error> {
        let connecting = async {
            let session = {
                let (_turn, name) = (owner.finding.lock().await, owner.user_session_id());
                match self.find(&name).await? {
                    Some(found) => found,
                    None => self.create(&name, lifetime).await?,
                }
            };
            self.wait_until_ready(&session).await
        };
        let late = || Error::Sandbox(format!("the sandbox was not ready after {STARTUP_TIMEOUT:?}"));
        time::timeout(STARTUP_TIMEOUT, connecting).await.map_err(|_| late())?
    }

    /// The newest live sandbox. A failed listing is an error, since creating a second sandbox would lose the first's
    /// files.
    async fn find(&self, name: &str) -> Result<Option<Info>, Error> {
        let filters = json!([{"Name": "UserSessionId", "Values": [name]}]);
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
        // The filter is not trusted to be exact, since a near match is someone else's sandbox.
        sessions.retain(|info| info.user_session_id.as_deref() == Some(name) && info.ending().is_none());
        Ok(sessions.into_iter().max_by(|a, b| a.created_at.cmp(&b.created_at)))
    }

    async fn create(&self, name: &str, lifetime: Duration) -> Result<Info, Error> {
        let seconds = lifetime.as_secs().max(1);
        let mut request =
            json!({"ToolId": self.tool_id, "UserSessionId": name, "Ttl": seconds, "TtlUnit": "second"});
        if let Some(policy) = &self.kit.config().policy {
            request["Envs"] = json!([{"Key": Policy::VARIABLE, "Value": json!(policy).to_string()}]);
        }
        self.kit.call(Api::Sessions, "CreateSession", &request).await
    }

    async fn wait_until_ready(&self, first: &Info) -> Result<Endpoint, Error> {
        let id =
            first.session_id.as_ref().ok_or_else(|| Error::Sandbox("the sandbox has no id".to_owned()))?;
        let request = json!({"ToolId": self.tool_id, "SessionId": id});
        let mut backoff = Backoff::polling(Duration::from_secs(1));
        loop {
            let now: Info = self.kit.call(Api::Sessions, "GetSession", &request).await?;
            if let Some(ending) = now.ending() {
                return Err(Error::Sandbox(format!("the sandbox did not start: its status is `{ending}`")));
            }
            if now.is("ready") {
                let urls = [&now.endpoint, &first.endpoint, &now.internal_endpoint, &first.internal_endpoint];
                let url = urls.into_iter().flatten().find_map(|url| http::parse_url(url));
                let url =
                    url.ok_or_else(|| Error::reply("GetSession", "the sandbox has no HTTP endpoint"))?;
                return Ok(Endpoint::new(self.kit.http().clone(), url));
            }
            backoff.pause().await;
        }
    }
}
