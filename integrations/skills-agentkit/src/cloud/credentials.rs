//! The keys that sign requests.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::vars::Vars;
use crate::Error;
use crate::secrets::Secrets;

/// Where the platform keeps the temporary keys of a function's role.
const ROLE_FILE: &str = "/var/run/secrets/iam/credential";

/// The keys that sign requests, for [`AgentKit::with_credentials`](crate::AgentKit::with_credentials).
#[derive(Clone)]
pub struct Credentials(Origin);

#[derive(Clone)]
enum Origin {
    Fixed(Keys),
    File(PathBuf),
}

#[derive(Clone, Deserialize)]
pub(super) struct Keys {
    #[serde(rename = "access_key_id")]
    pub(super) access: String,
    #[serde(rename = "secret_access_key")]
    pub(super) secret: String,
    #[serde(rename = "session_token")]
    token: Option<String>,
}

impl Credentials {
    /// A long-term pair of keys.
    pub fn new(access_key: impl Into<String>, secret_key: impl Into<String>) -> Self {
        Self::temporary(access_key, secret_key, "")
    }

    /// A temporary pair of keys, with its token.
    pub fn temporary(
        access_key: impl Into<String>,
        secret_key: impl Into<String>,
        session_token: impl Into<String>,
    ) -> Self {
        let token = Some(session_token.into());
        Self(Origin::Fixed(Keys { access: access_key.into(), secret: secret_key.into(), token }))
    }

    /// A JSON file with `access_key_id`, `secret_access_key` and `session_token`.
    ///
    /// It is read for each request, so another process can renew it.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self(Origin::File(path.into()))
    }

    pub(super) fn read(vars: &Vars) -> Result<Self, Error> {
        // A token is valid only with its own keys, so all three come from AgentKit's variables or none does.
        for scope in ["AGENTKIT_", ""] {
            let var = |name: &str| {
                let older = || vars.of_provider(&format!("{scope}{}", name.replace('_', "")));
                vars.of_provider(&format!("{scope}{name}")).or_else(older)
            };
            match (var("ACCESS_KEY"), var("SECRET_KEY")) {
                (Some(access), Some(secret)) => {
                    let token = var("SESSION_TOKEN").map_or("", |token| token.value);
                    return Ok(Self::temporary(access.value, secret.value, token));
                }
                (Some(half), None) | (None, Some(half)) => {
                    return Err(half.must_be("set together with the other key of its pair"));
                }
                (None, None) => {}
            }
        }
        Ok(Self::file(ROLE_FILE))
    }

    pub(super) async fn keys(&self) -> Result<Keys, Error> {
        match &self.0 {
            Origin::Fixed(keys) => Ok(keys.clone()),
            Origin::File(path) => read_file(path).await.map_err(|problem| {
                Error::Config(format!(
                    "there are no keys, since `{}` {problem}; set VOLCENGINE_ACCESS_KEY and \
                     VOLCENGINE_SECRET_KEY, or their BYTEPLUS_ twins",
                    path.display()
                ))
            }),
        }
    }
}

async fn read_file(path: &Path) -> Result<Keys, String> {
    let json = tokio::fs::read(path).await.map_err(|error| format!("cannot be read ({error})"))?;
    // The parser's message is dropped, since it may quote a secret from the file.
    serde_json::from_slice(&json)
        .map_err(|_| "is not JSON with `access_key_id` and `secret_access_key`".to_owned())
}

impl Keys {
    pub(super) fn token(&self) -> Option<&str> {
        self.token.as_deref().filter(|token| !token.is_empty())
    }

    pub(super) fn secrets(&self) -> Secrets {
        let mut secrets = Secrets::default();
        for secret in [&self.access, &self.secret].into_iter().chain(&self.token) {
            secrets.add(secret);
        }
        secrets
    }
}

impl fmt::Debug for Credentials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Origin::Fixed(_) => f.debug_struct("Credentials").finish_non_exhaustive(),
            Origin::File(path) => f.debug_struct("Credentials").field("file", path).finish(),
        }
    }
}
