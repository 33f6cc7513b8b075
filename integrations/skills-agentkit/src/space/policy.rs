//! `SKILL_SPACE_POLICY`, which picks among the skills of a space by their ids.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub(crate) enum Policy {
    Everywhere(Rule),
    BySpace { spaces: BTreeMap<String, Rule> },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rule {
    mode: Mode,
    ids: BTreeSet<String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Allow,
    Deny,
}

impl Policy {
    pub(crate) const VARIABLE: &str = "SKILL_SPACE_POLICY";

    pub(super) fn allows(&self, space_id: &str, skill_id: &str) -> bool {
        let rule = match self {
            Self::Everywhere(rule) => Some(rule),
            Self::BySpace { spaces } => spaces.get(space_id),
        };
        rule.is_none_or(|rule| rule.ids.contains(skill_id) == (rule.mode == Mode::Allow))
    }

    /// Ids with stray spaces are refused: they would match no skill, so a deny list would silently allow it.
    fn has_clean_ids(&self) -> bool {
        let is_clean = |id: &String| !id.is_empty() && id.trim() == id;
        match self {
            Self::Everywhere(rule) => rule.ids.iter().all(is_clean),
            Self::BySpace { spaces } => {
                spaces.iter().all(|(space, rule)| is_clean(space) && rule.ids.iter().all(is_clean))
            }
        }
    }
}

impl FromStr for Policy {
    type Err = Error;

    fn from_str(json: &str) -> Result<Self, Error> {
        const FORMS: &str =
            r#"{"mode": "allow" or "deny", "ids": [..]}, or {"spaces": {..}} with one for each"#;
        let policy = serde_json::from_str(json).ok().filter(Self::has_clean_ids);
        policy.ok_or_else(|| Error::Config(format!("{} must be {FORMS}", Self::VARIABLE)))
    }
}
