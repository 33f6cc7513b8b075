//! Fetches a skill's ZIP from object storage.

use serde::Deserialize;
use serde_json::json;
use skills_runtime::Loader;

use super::Api;
use super::config::BUCKET;
use super::signature::{Payload, Signable, escape};
use super::vars::Provider;
use crate::secrets::Secrets;
use crate::{AgentKit, Error, http};

const GET_VERSION: &str = "GetSkillVersion";
const GET_LINK: &str = "GenTempTosObjectDownloadUrl";
const GET_OBJECT: &str = "GetObject";

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Stored {
    bucket_name: String,
    tos_path: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Link {
    signed_url: String,
}

impl AgentKit {
    /// The ZIP of one version of a skill, or of its latest.
    pub(crate) async fn download(&self, skill_id: &str, version: Option<&str>) -> Result<Vec<u8>, Error> {
        let mut request = json!({"Id": skill_id});
        if let Some(version) = version {
            request["SkillVersion"] = version.into();
        }
        let stored: Stored = self.call(Api::Skills, GET_VERSION, &request).await?;
        match self.config.provider {
            Provider::Volcengine | Provider::BytePlus => self.get_object(&stored).await,
            Provider::VeStack => self.get_by_link(skill_id, &stored).await,
        }
    }

    async fn get_object(&self, Stored { bucket_name, tos_path }: &Stored) -> Result<Vec<u8>, Error> {
        // The bucket becomes part of a host's name, and that host is given the session token.
        let is_bucket = (3..=63).contains(&bucket_name.len())
            && bucket_name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        let is_key = !tos_path.is_empty() && !tos_path.split('/').any(|name| matches!(name, "." | ".."));
        let key = tos_path.split('/').map(escape).collect::<Vec<_>>().join("/");
        let url = http::parse_url(&format!("{}/{key}", self.config.storage.replace(BUCKET, bucket_name)))
            .filter(|_| is_bucket && is_key)
            .ok_or_else(|| Error::reply(GET_VERSION, "its bucket or path is not valid"))?;
        let signable = Signable { url: &url, region: &self.config.region, payload: Payload::Object };
        Ok(self.send_signed(GET_OBJECT, &signable, Loader::MAX_TREE_BYTES).await?.0)
    }

    /// A private installation's storage has no known address, so it hands out links.
    async fn get_by_link(&self, skill_id: &str, stored: &Stored) -> Result<Vec<u8>, Error> {
        let version = stored.tos_path.split('/').nth(2);
        let version = version.ok_or_else(|| Error::reply(GET_VERSION, "its path names no version"))?;
        let request = json!({"SkillId": skill_id, "SkillVersion": version});
        let Link { signed_url } = self.call(Api::Skills, GET_LINK, &request).await?;
        let url = http::parse_url(&signed_url).ok_or_else(|| Error::reply(GET_LINK, "it has no HTTP URL"))?;
        let request = || self.http.get(url.clone()).timeout(http::FILE_TIMEOUT);
        let sent = self.send_patiently(request, Loader::MAX_TREE_BYTES).await;
        sent.map_err(|failure| failure.into_error(GET_OBJECT, &Secrets::default()))?.into_body(GET_OBJECT)
    }
}
