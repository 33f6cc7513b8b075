//! A collection of skills with distinct names.

use std::collections::{HashMap, HashSet};
#[cfg(feature = "search")]
use std::sync::OnceLock;
use std::{fmt, slice, vec};

use skills_format::name::normalized;

use crate::model::bindings::{self, Bindings};
use crate::model::embedded::Embedded;
use crate::model::shared::Shared;
use crate::{Skill, SkillError};

/// Skills with distinct names, sorted by name. Cheap to clone.
///
/// [`skills!`](crate::skills) makes one at compile time. Two sets are equal if their skills are.
///
/// ```
/// # use skills_runtime::{Skill, SkillSet, skills};
/// static SHIPPED: SkillSet = skills!("skills");
///
/// let extra = Skill::builder("tides", "Give the times of high water.").tag("coast").build()?;
/// let all = SHIPPED.overlay(&extra.into());
/// assert!(all.filter_by_tag("coast").names().eq(["tides"]));
/// # Ok::<(), skills_runtime::SkillError>(())
/// ```
#[derive(Clone)]
pub struct SkillSet {
    pub(crate) contents: Shared<Contents>,
    pub(crate) name: Option<Shared<str>>,
}

/// What the clones of a set share.
pub struct Contents {
    skills: Skills,
    /// The bindings of every skill that is in the set, or was before it was filtered or overlaid.
    pub(crate) bindings: Bindings,
    /// The search index, once the set has been searched.
    #[cfg(feature = "search")]
    pub(crate) index: OnceLock<crate::search::Index>,
}

enum Skills {
    Own(Vec<Skill>),
    Embedded(&'static Embedded),
}

impl Contents {
    pub(crate) const fn embedded(embedded: &'static Embedded) -> Self {
        Self::new(Skills::Embedded(embedded), Shared::Static(embedded.bindings))
    }

    const fn new(skills: Skills, bindings: Bindings) -> Self {
        Self {
            skills,
            bindings,
            #[cfg(feature = "search")]
            index: OnceLock::new(),
        }
    }
}

impl fmt::Debug for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Contents").finish_non_exhaustive()
    }
}

impl SkillSet {
    /// Collects skills into a set.
    ///
    /// # Errors
    /// If two have the same name.
    pub fn new(skills: impl IntoIterator<Item = Skill>) -> Result<Self, SkillError> {
        let skills: Vec<Skill> = skills.into_iter().collect();
        let mut names = HashSet::new();
        if let Some(repeated) = skills.iter().find(|skill| !names.insert(normalized(skill.name()))) {
            return Err(SkillError::DuplicateName(repeated.name().to_owned()));
        }
        let bindings = bindings::union(skills.iter().map(|skill| &skill.bindings));
        Ok(Self::of(skills, bindings))
    }

    /// The caller has made sure that the names are distinct.
    pub(crate) fn of(mut skills: Vec<Skill>, bindings: Bindings) -> Self {
        skills.sort_by(|a, b| a.name().cmp(b.name()));
        Self { contents: Shared::new(Contents::new(Skills::Own(skills), bindings)), name: None }
    }

    /// Gives the set a name, for the program's own use. Sets derived from it keep the name.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(Shared::new(name.into())), ..self }
    }

    /// The name given by [`with_name`](Self::with_name).
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// How many skills there are.
    pub fn len(&self) -> usize {
        self.as_slice().len()
    }

    /// Whether there are no skills.
    pub fn is_empty(&self) -> bool {
        self.as_slice().is_empty()
    }

    /// The skills, sorted by name.
    pub fn iter(&self) -> slice::Iter<'_, Skill> {
        self.as_slice().iter()
    }

    /// The names of the skills, sorted.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator + Clone {
        self.iter().map(Skill::name)
    }

    /// The skill with exactly this name, by binary search.
    pub fn find(&self, name: &str) -> Option<&Skill> {
        self.as_slice().get(self.position(name)?)
    }

    /// The skills that `keep` accepts. The macro's tools and guardrails stay with the set.
    #[must_use]
    pub fn filter(&self, mut keep: impl FnMut(&Skill) -> bool) -> Self {
        let skills = self.iter().filter(|skill| keep(skill)).cloned().collect();
        Self { name: self.name.clone(), ..Self::of(skills, self.contents.bindings.clone()) }
    }

    /// The skills that have exactly this tag.
    #[must_use]
    pub fn filter_by_tag(&self, tag: &str) -> Self {
        self.filter(|skill| skill.tags().any(|own| own == tag))
    }

    /// The skills of both sets, with that of `other` where they share a name.
    ///
    /// A skill that replaces another keeps the other's guardrails, and whatever code attached to it.
    ///
    /// A skill that is not [trusted](Skill::is_trusted) is left out if a trusted one has its name, unless its source
    /// says `overrides = true` or it was loaded under `Loader::overrides(true)`.
    #[must_use]
    pub fn overlay(&self, other: &Self) -> Self {
        self.overlay_where(other, |skill, earlier| skill.may_replace_trusted() || !earlier.is_trusted())
    }

    /// [`overlay`](Self::overlay), where `replaces` says whether a skill of `other` wins over the earlier one.
    pub(crate) fn overlay_where(&self, other: &Self, replaces: fn(&Skill, &Skill) -> bool) -> Self {
        let mut skills: HashMap<_, _> = self.iter().map(|s| (normalized(s.name()), s.clone())).collect();
        // The first tool of a name wins, so the bindings of the replacing skills go first.
        let mut groups = Vec::new();
        for skill in other {
            let replace = |replaced: &mut Skill| {
                if replaces(skill, replaced) {
                    *replaced = skill.replacing(replaced);
                    groups.push(&skill.bindings);
                }
            };
            skills.entry(normalized(skill.name())).and_modify(replace).or_insert_with(|| skill.clone());
        }
        groups.extend([&self.contents.bindings, &other.contents.bindings]);
        Self { name: self.name.clone(), ..Self::of(skills.into_values().collect(), bindings::union(groups)) }
    }

    pub(crate) fn as_slice(&self) -> &[Skill] {
        match &self.contents.skills {
            Skills::Own(skills) => skills,
            Skills::Embedded(embedded) => embedded.skills(),
        }
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.as_slice().binary_search_by(|skill| skill.name().cmp(name)).ok()
    }
}

impl Default for SkillSet {
    fn default() -> Self {
        Self::of(Vec::new(), Shared::Static(&[]))
    }
}

impl From<Skill> for SkillSet {
    fn from(skill: Skill) -> Self {
        let bindings = skill.bindings.clone();
        Self::of(vec![skill], bindings)
    }
}

impl IntoIterator for SkillSet {
    type Item = Skill;
    type IntoIter = vec::IntoIter<Skill>;

    fn into_iter(self) -> Self::IntoIter {
        // Other clones of the set may share the skills.
        Vec::from(self.as_slice()).into_iter()
    }
}

impl<'a> IntoIterator for &'a SkillSet {
    type Item = &'a Skill;
    type IntoIter = slice::Iter<'a, Skill>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl PartialEq for SkillSet {
    fn eq(&self, other: &Self) -> bool {
        self.as_slice() == other.as_slice()
    }
}

impl Eq for SkillSet {}

impl fmt::Debug for SkillSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let skills: Vec<&str> = self.names().collect();
        f.debug_struct("SkillSet").field("name", &self.name).field("skills", &skills).finish_non_exhaustive()
    }
}
