//! The signed client.

mod call;
mod config;
mod credentials;
mod download;
mod signature;
mod vars;

use std::sync::Arc;
use std::{env, fmt};

pub(crate) use self::call::Api;
use self::config::Config;
pub use self::credentials::Credentials;
use self::vars::Vars;
use crate::{Error, http};

/// A client for one account and region. Cheap to clone. Making one sends nothing and opens no file of keys.
///
/// It reads the variables of the official Python clients, such as `CLOUD_PROVIDER`, `AGENTKIT_TOOL_REGION` and
/// `VOLCENGINE_ACCESS_KEY`. The manual's page `agentkit.md` lists them all.
#[derive(Clone)]
pub struct AgentKit {
    pub(crate) config: Arc<Config>,
    credentials: Credentials,
    pub(crate) http: reqwest::Client,
}

impl AgentKit {
    /// A client as this process's environment describes it.
    ///
    /// # Errors
    /// If a variable has a value that cannot be used.
    pub fn from_env() -> Result<Self, Error> {
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        Self::from_vars(env::vars_os().map(|(name, value)| (text(name), text(value))))
    }

    /// [`from_env`](Self::from_env), with these variables in the place of the environment. A later one wins.
    ///
    /// ```
    /// # use skills_agentkit::AgentKit;
    /// let kit = AgentKit::from_vars([("CLOUD_PROVIDER", "byteplus"), ("SKILLS_MODE", "local")])?;
    /// # Ok::<(), skills_agentkit::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a variable has a value that cannot be used.
    pub fn from_vars(
        vars: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Result<Self, Error> {
        let vars = Vars::new(vars.into_iter().map(|(name, value)| (name.into(), value.into())).collect())?;
        let (config, credentials) = (Config::read(&vars)?, Credentials::read(&vars)?);
        Ok(Self { http: http::client(&config.skills.url)?, config: Arc::new(config), credentials })
    }

    /// Signs with `credentials`, such as one tenant's, whatever the variables say.
    #[must_use]
    pub fn with_credentials(self, credentials: Credentials) -> Self {
        Self { credentials, ..self }
    }
}

impl fmt::Debug for AgentKit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AgentKit")
            .field("region", &self.config.region)
            .field("skills", &self.config.skills.url.as_str())
            .field("sessions", &self.config.sessions.url.as_str())
            .field("storage", &self.config.storage)
            .field("credentials", &self.credentials)
            .finish_non_exhaustive()
    }
}
