//! Reads all the pages of a space's listing.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::json;

use super::recovery;
use crate::cloud::Api;
use crate::{AgentKit, Error};

const LIST: &str = "ListSkillsBySkillSpace";
const PAGE_SIZE: usize = 100;
const MOST_SKILLS: usize = 100_000;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Page {
    items: Option<Vec<Listed>>,
    /// Required, so that an empty answer is not mistaken for an empty space.
    total_count: usize,
}

/// A version of a skill that is published to a space.
#[derive(Debug, PartialEq, Eq, Deserialize)]
pub(super) struct Listed {
    #[serde(rename = "SkillId")]
    pub(super) id: String,
    #[serde(rename = "SkillName")]
    pub(super) name: Option<String>,
    #[serde(rename = "SkillDescription")]
    pub(super) description: Option<String>,
    #[serde(rename = "Version")]
    pub(super) version: Option<String>,
}

impl Listed {
    pub(super) fn version(&self) -> Option<&str> {
        self.version.as_deref().filter(|version| !version.is_empty())
    }
}

/// The skills that the policy allows. A listing that is incomplete is an error.
pub(super) async fn list(kit: &AgentKit, space_id: &str) -> Result<Vec<Listed>, Error> {
    let mut skills = match all_pages(kit, space_id).await {
        Err(error) if error.is_missing_skill() => {
            tracing::warn!(space = space_id, "the space refers to a deleted skill, which is left out");
            recovery::list(kit, space_id).await?
        }
        listing => listing?,
    };
    if let Some(policy) = &kit.config.policy {
        skills.retain(|listed| policy.allows(space_id, &listed.id));
    }
    Ok(skills)
}

async fn all_pages(kit: &AgentKit, space_id: &str) -> Result<Vec<Listed>, Error> {
    let mut found = BTreeMap::new();
    let mut expected = None;
    for number in 1_usize.. {
        let request = json!({"SkillSpaceId": space_id, "PageNumber": number, "PageSize": PAGE_SIZE});
        let Page { items, total_count } = kit.call(Api::Skills, LIST, &request).await?;
        if total_count > MOST_SKILLS {
            return Err(Error::reply(LIST, format!("the space has over {MOST_SKILLS} skills")));
        }
        // If a skill is removed between two requests, the later ones shift, and one of them would be on neither page.
        if *expected.get_or_insert(total_count) != total_count {
            return Err(Error::reply(LIST, "the space changed while it was listed"));
        }
        let before = found.len();
        found.extend(items.into_iter().flatten().map(|item| ((item.id.clone(), item.version.clone()), item)));
        if found.len() >= total_count {
            break;
        }
        if found.len() == before {
            return Err(Error::reply(LIST, format!("it ends after {before} of {total_count} skills")));
        }
    }
    Ok(found.into_values().collect())
}
