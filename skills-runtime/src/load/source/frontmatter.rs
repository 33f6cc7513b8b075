//! What a listing knows of a skill.

use std::collections::BTreeSet;
use std::fmt;

use serde_json::Value;
use skills_format::fields::Fields;

use crate::model::content::Content;
use crate::model::shared::Shared;
use crate::model::skill::Files;
use crate::{ChecklistItem, Origin, Skill, SkillError, SkillGovernance, SkillSet};

/// What a listing knows of a skill: its fields, but not its resources. Cheap to clone.
#[derive(Clone)]
pub struct Frontmatter(pub(crate) Skill);

macro_rules! accessors {
    ($($name:ident -> $value:ty;)*) => {$(
        #[doc = concat!("[`Skill::", stringify!($name), "`].")]
        pub fn $name(&self) -> $value {
            self.0.$name()
        }
    )*};
}

impl Frontmatter {
    /// For a source that lists only names and descriptions. To list more fields, build a [`Skill`] and convert it.
    pub fn new(name: impl Into<String>, description: impl Into<String>) -> Self {
        let description = description.into().trim().to_owned();
        Self(Skill {
            fields: Fields { name: name.into(), description, ..Fields::default() }.into(),
            source: Content::new([]),
            body: 0..0,
            resources: Files::default(),
            governance: SkillGovernance::new(),
            bindings: Shared::Static(&[]),
            deferred: None,
        })
    }

    accessors! {
        name -> &str;
        description -> &str;
        when_to_use -> Option<&str>;
        license -> Option<&str>;
        compatibility -> Option<&str>;
        version -> Option<&str>;
        author -> Option<&str>;
        tags -> impl Iterator<Item = &str> + Clone;
        allowed_tools -> impl Iterator<Item = &str> + Clone;
        guardrails -> impl Iterator<Item = &str> + Clone;
        checklist -> impl Iterator<Item = ChecklistItem<'_>> + Clone;
        governance -> SkillGovernance;
        is_hidden -> bool;
        is_trusted -> bool;
        origin -> Option<Origin<'_>>;
    }

    /// [`Skill::metadata`].
    pub fn metadata(&self, key: &str) -> Option<&str> {
        self.0.metadata(key)
    }

    /// [`Skill::frontmatter`].
    pub fn to_json(&self) -> Value {
        self.0.frontmatter()
    }

    fn all_metadata(&self) -> BTreeSet<&(String, String)> {
        self.0.fields().metadata.iter().collect()
    }

    /// Makes a set of a listing, so that it is sorted and can be searched by name and overlaid.
    pub(crate) fn collect(listing: Vec<Self>) -> Result<SkillSet, SkillError> {
        SkillSet::new(listing.into_iter().map(|listed| listed.0))
    }
}

impl From<&Skill> for Frontmatter {
    fn from(skill: &Skill) -> Self {
        // The body stays, since it has been read anyway and search is far better with it.
        Self(Skill { resources: Files::default(), ..skill.clone() })
    }
}

impl PartialEq for Frontmatter {
    fn eq(&self, other: &Self) -> bool {
        // The JSON reads `1.10` as `1.1`, and lacks the guardrails that a skill kept from one that it overlaid.
        self.to_json() == other.to_json()
            && self.version() == other.version()
            && self.all_metadata() == other.all_metadata()
            && self.guardrails().eq(other.guardrails())
            && self.0.fields().provenance == other.0.fields().provenance
    }
}

impl Eq for Frontmatter {}

impl fmt::Debug for Frontmatter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Frontmatter").field(&self.to_json()).finish()
    }
}
