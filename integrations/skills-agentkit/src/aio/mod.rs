//! The mode `aio_sandbox`: workspaces in an All-in-one sandbox.

mod api;
mod helper;
mod workspace;

use std::io;
use std::time::Duration;

use skills_runtime::{Context, Executor, WorkspaceBackend, async_trait};

use self::api::Api;
use self::workspace::RemoteWorkspace;
use crate::sandbox::{DEFAULT_LIFETIME, Endpoint, Hosted};
use crate::{AgentKit, Conversation, Error, http};

/// An All-in-one sandbox, as the place where scripts and the workspace tools run.
///
/// Each session gets a folder of its own there. What a script may do beyond that folder is up to the sandbox.
///
/// ```
/// # use skills_agentkit::{AgentKit, AioSandbox};
/// # use skills_runtime::{Scripts, SkillRuntime, SkillSet};
/// # fn run(kit: &AgentKit, skills: &SkillSet) -> Result<(), skills_runtime::BuildError> {
/// let scripts = Scripts::remote(AioSandbox::hosted(kit, "t-example")).env("TZ", "Asia/Tokyo");
/// let runtime = SkillRuntime::builder(skills).scripts(scripts).workspace_tools(true).build()?;
/// # Ok(()) }
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct AioSandbox {
    place: Place,
    lifetime: Duration,
    /// Empty for the sandbox's temporary folder.
    parent: String,
}

#[derive(Debug, Clone)]
enum Place {
    Hosted(Hosted),
    SelfHosted(Box<Endpoint>),
}

impl AioSandbox {
    /// The sandboxes of the service's tool with this id, one for each [`Conversation`].
    pub fn hosted(kit: &AgentKit, tool_id: impl Into<String>) -> Self {
        Self::at(Place::Hosted(Hosted { kit: kit.clone(), tool_id: tool_id.into() }))
    }

    /// A sandbox that you run, with the `SANDBOX_API_KEY` that it was started with. All sessions share it.
    ///
    /// # Errors
    /// If `url` is not an HTTP URL, or the key cannot be sent in a header.
    pub fn self_hosted(url: &str, api_key: Option<&str>) -> Result<Self, Error> {
        let invalid = || Error::Config("the sandbox's URL must be an HTTP URL".to_owned());
        let url = http::parse_url(url).ok_or_else(invalid)?;
        let endpoint = Endpoint::new(http::client(&url)?, url).with_token("x-aio-api-key", api_key)?;
        Ok(Self::at(Place::SelfHosted(Box::new(endpoint))))
    }

    fn at(place: Place) -> Self {
        Self { place, lifetime: DEFAULT_LIFETIME, parent: String::new() }
    }

    /// Sets how long a hosted sandbox lasts once it is created; 30 minutes by default. Its workspaces end with it.
    ///
    /// The service allows from a minute to a day, and a lifetime beyond those is brought to the nearer.
    pub fn lifetime(self, lifetime: Duration) -> Self {
        Self { lifetime, ..self }
    }

    /// Makes workspaces in this folder of the sandbox, not in its temporary one.
    pub fn workspaces_in(self, folder: impl Into<String>) -> Self {
        Self { parent: folder.into(), ..self }
    }
}

#[async_trait]
impl Executor for AioSandbox {
    async fn open(&self, context: &Context, folders: &[&str]) -> io::Result<Box<dyn WorkspaceBackend>> {
        let endpoint = match &self.place {
            Place::Hosted(hosted) => hosted.connect(Conversation::of(context)?, self.lifetime).await?,
            Place::SelfHosted(endpoint) => Endpoint::clone(endpoint),
        };
        Ok(Box::new(RemoteWorkspace::open(Api::new(endpoint), &self.parent, folders).await?))
    }
}
