//! The actions on Skill Spaces and their skills.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::control::{Missing, NO_RESOURCE, PAGE, check_page_size};
use crate::server::{Refusal, require};
use crate::state::{Published, Shared, State};
use crate::storage::BUCKET;

const NO_SKILL: Missing = Missing("ResourceNotFound.skill");

#[derive(Deserialize)]
#[serde(rename_all_fields = "PascalCase", deny_unknown_fields)]
pub(crate) enum Action {
    ListSkillsBySkillSpace { skill_space_id: String, page_number: usize, page_size: usize },
    GetSkillSpace { id: String },
    ListSkillsBySpaceId { skill_space_id: String, skill_space_name: String },
    GetSkillInfo { skill_space_id: String, skill_space_name: String, skill_name: String },
    GetSkillVersion { id: String, skill_version: Option<String> },
    GenTempTosObjectDownloadUrl { skill_id: String, skill_version: String },
}

impl Action {
    pub(crate) fn check(&self) -> Result<(), Refusal> {
        match self {
            Self::ListSkillsBySkillSpace { page_number, page_size, .. } => {
                require(*page_number > 0, "pages count from 1").and(check_page_size(*page_size))
            }
            Self::ListSkillsBySpaceId { skill_space_id, skill_space_name }
            | Self::GetSkillInfo { skill_space_id, skill_space_name, .. } => {
                require(*skill_space_name == space_name(skill_space_id), "the space has another name")
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn perform(self, shared: &Shared, state: &State) -> Result<Value, Missing> {
        let space = |id: &str| -> Result<Vec<&Published>, Missing> {
            Ok(state.spaces.get(id).ok_or(NO_RESOURCE)?.values().map(|&at| &state.versions[at]).collect())
        };
        let version = |id: &str, version: Option<&str>| {
            let is_it = |skill: &&Published| skill.id == id && version.is_none_or(|v| skill.version == v);
            state.versions.iter().rfind(is_it).filter(|skill| !skill.is_deleted).ok_or(NO_SKILL)
        };
        let place = |skill: &Published| json!({"BucketName": BUCKET, "TosPath": skill.path()});
        Ok(match self {
            Self::ListSkillsBySkillSpace { skill_space_id, page_number, page_size } => {
                let (skills, size) = (space(&skill_space_id)?, page_size.min(PAGE));
                let items = skills.iter().skip((page_number - 1) * size).take(size).map(|skill| {
                    let Published { id, version, name, description, .. } = version(&skill.id, Some(&skill.version))?;
                    Ok(json!({"SkillId": id, "Version": version, "SkillName": name, "SkillDescription": description}))
                });
                json!({"TotalCount": skills.len(), "Items": items.collect::<Result<Value, Missing>>()?})
            }
            Self::GetSkillSpace { id } => space(&id).map(|_| json!({"Id": id, "Name": space_name(&id)}))?,
            Self::ListSkillsBySpaceId { skill_space_id, .. } => {
                let summary =
                    |skill: &Published| json!({"Name": skill.name, "Description": skill.description});
                json!({"Items": space(&skill_space_id)?.into_iter().map(summary).collect::<Value>()})
            }
            Self::GetSkillInfo { skill_space_id, skill_name, .. } => {
                let mut skills = space(&skill_space_id)?.into_iter();
                place(skills.find(|skill| skill.name == skill_name && !skill.is_deleted).ok_or(NO_SKILL)?)
            }
            Self::GetSkillVersion { id, skill_version } => place(version(&id, skill_version.as_deref())?),
            Self::GenTempTosObjectDownloadUrl { skill_id, skill_version } => {
                let path = version(&skill_id, Some(&skill_version))?.path();
                let url =
                    format!("http://{}/link/{BUCKET}/{path}?Authorization={}", shared.address, shared.key);
                json!({"SignedUrl": url})
            }
        })
    }
}

fn space_name(id: &str) -> String {
    format!("The space {id}")
}
