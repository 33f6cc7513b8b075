//! Lists a space that still refers to a deleted skill, which fails the usual listing as a whole.

use serde::Deserialize;
use serde_json::json;

use super::listing::Listed;
use crate::cloud::Api;
use crate::{AgentKit, Error};

const GET_INFO: &str = "GetSkillInfo";

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Space {
    name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Summaries {
    items: Vec<Summary>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Summary {
    name: String,
    description: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Info {
    tos_path: String,
}

/// The skills that still exist, asked for one by one.
pub(super) async fn list(kit: &AgentKit, space_id: &str) -> Result<Vec<Listed>, Error> {
    let space: Space = kit.call(Api::Skills, "GetSkillSpace", &json!({"Id": space_id})).await?;
    let mut request = json!({"SkillSpaceId": space_id, "SkillSpaceName": space.name});
    let Summaries { items } = kit.call(Api::Skills, "ListSkillsBySpaceId", &request).await?;
    let mut found = Vec::new();
    for Summary { name, description } in items {
        request["SkillName"] = name.as_str().into();
        let Info { tos_path } = match kit.call(Api::Skills, GET_INFO, &request).await {
            Err(error) if error.is_missing_skill() => continue,
            answer => answer?,
        };
        // The policy and the download need the id, which only the path gives.
        let [_, id, version, _, ..] = tos_path.split('/').collect::<Vec<_>>()[..] else {
            return Err(Error::reply(GET_INFO, "its path names no skill and version"));
        };
        found.push(Listed { id: id.into(), name: Some(name), description, version: Some(version.into()) });
    }
    Ok(found)
}
