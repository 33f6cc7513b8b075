//! A Skill Space as a source.

mod archive;
mod listing;
mod policy;
mod recovery;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, stream};
use skills_runtime::{
    Frontmatter, Loader, MergedSource, Skill, SkillError, Source, SourceError, async_trait,
};
use tokio::sync::{Mutex, OnceCell, RwLock};

use self::listing::Listed;
pub(crate) use self::policy::Policy;
use crate::{AgentKit, Error};

const PARALLEL_DOWNLOADS: usize = 8;

/// A Skill Space, as a [`Source`].
///
/// The service lists only names and descriptions, while a runtime needs each skill's tools, guardrails and visibility
/// from the start. So listing this source fetches and checks every skill's ZIP, and keeps it for as long as the space
/// lists that version. The service's list is kept until [`refresh`](Source::refresh).
pub struct SkillSpace {
    kit: AgentKit,
    id: String,
    loader: Loader,
    listing: RwLock<Option<Arc<Listing>>>,
    /// Held during a refresh, so that a slow one cannot overwrite a newer listing with its older one.
    refreshing: Mutex<()>,
}

/// By name.
type Listing = BTreeMap<String, Arc<Entry>>;

struct Entry {
    listed: Listed,
    whole: OnceCell<Skill>,
}

impl SkillSpace {
    /// The space with this id. Nothing is sent yet.
    ///
    /// # Errors
    /// If `id` is not `ss-` followed by letters, digits and hyphens. So a mistyped path is never sent out.
    pub fn new(kit: &AgentKit, id: impl Into<String>) -> Result<Self, Error> {
        let id = id.into();
        let is_tail =
            |tail: &str| !tail.is_empty() && tail.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        if !id.strip_prefix("ss-").is_some_and(is_tail) {
            let advice = if id.starts_with("sp-") {
                "SkillHub's spaces are not supported"
            } else {
                "for a folder, use `DirectorySource`"
            };
            return Err(Error::Config(format!("{id:?} is not the id of a Skill Space, `ss-…`; {advice}")));
        }
        let (listing, refreshing) = Default::default();
        Ok(Self { kit: kit.clone(), id, loader: Loader::new(), listing, refreshing })
    }

    /// Checks each skill with `loader`'s options, such as a rule that is allowed.
    #[must_use]
    pub fn loader(self, loader: Loader) -> Self {
        Self { loader, listing: RwLock::default(), ..self }
    }

    async fn listing(&self) -> Result<Arc<Listing>, SourceError> {
        if let Some(kept) = self.listing.read().await.clone() {
            return Ok(kept);
        }
        self.list_again().await
    }

    async fn list_again(&self) -> Result<Arc<Listing>, SourceError> {
        let _guard = self.refreshing.lock().await;
        let (old, mut new) = (self.listing.read().await.clone().unwrap_or_default(), Listing::new());
        for listed in listing::list(&self.kit, &self.id).await? {
            let Some(name) = listed.name.clone().filter(|name| !name.is_empty()) else {
                tracing::warn!(space = self.id, skill_id = listed.id, "a skill with no name is left out");
                continue;
            };
            let same = old.get(&name).filter(|old| old.listed == listed && listed.version().is_some());
            let entry = same.cloned().unwrap_or_else(|| Arc::new(Entry { listed, whole: OnceCell::new() }));
            if new.insert(name.clone(), entry).is_some() {
                return Err(SkillError::DuplicateName(name).into());
            }
        }
        Ok(Arc::clone(self.listing.write().await.insert(Arc::new(new))))
    }

    /// `None` for a skill that has been deleted since the service listed it.
    async fn frontmatter(&self, name: &str, entry: &Entry) -> Result<Option<Frontmatter>, SourceError> {
        match entry.whole.get_or_try_init(|| self.fetch(name, &entry.listed)).await {
            Ok(skill) => Ok(Some(skill.into())),
            Err(SourceError::UnknownSkill(_)) => Ok(None),
            // A broken skill must not fail the whole listing. It can never be loaded, so its tools and guardrails
            // need not be known.
            Err(error) if is_broken(&error) => {
                tracing::warn!(space = self.id, skill = name, %error, "a skill cannot be used");
                Ok(Some(Frontmatter::new(name, entry.listed.description.as_deref().unwrap_or_default())))
            }
            Err(error) => Err(error),
        }
    }

    async fn fetch(&self, name: &str, listed: &Listed) -> Result<Skill, SourceError> {
        let zip = match self.kit.download(&listed.id, listed.version()).await {
            Err(error) if error.is_missing_skill() => return Err(SourceError::UnknownSkill(name.to_owned())),
            zip => zip?,
        };
        let (loader, name) = (self.loader.clone(), name.to_owned());
        tokio::task::spawn_blocking(move || check(&loader, &name, &zip)).await.map_err(SourceError::other)?
    }
}

/// Whether the skill's ZIP itself is at fault, as opposed to the service or the network.
fn is_broken(error: &SourceError) -> bool {
    match error {
        SourceError::Other(cause) => matches!(cause.downcast_ref(), Some(Error::Archive { .. })),
        _ => matches!(error, SourceError::Load(_)),
    }
}

fn check(loader: &Loader, name: &str, zip: &[u8]) -> Result<Skill, SourceError> {
    let refused = |reason| Error::Archive { skill: name.to_owned(), reason };
    let (skills, warnings) = loader.load_files(name, &archive::unpack(zip).map_err(refused)?)?;
    for warning in warnings {
        tracing::warn!("{warning}");
    }
    Ok(skills.find(name).cloned().ok_or_else(|| refused("its skill has another name".to_owned()))?)
}

#[async_trait]
impl Source for SkillSpace {
    async fn list_frontmatters(&self) -> Result<Vec<Frontmatter>, SourceError> {
        let listing = self.listing().await?;
        let fetches: Vec<_> = listing.iter().map(|(name, entry)| self.frontmatter(name, entry)).collect();
        let listed: Vec<_> = stream::iter(fetches).buffered(PARALLEL_DOWNLOADS).try_collect().await?;
        Ok(listed.into_iter().flatten().collect())
    }

    async fn load_skill(&self, name: &str) -> Result<Skill, SourceError> {
        let listing = self.listing().await?;
        let entry = listing.get(name).ok_or_else(|| SourceError::UnknownSkill(name.to_owned()))?;
        entry.whole.get_or_try_init(|| self.fetch(name, &entry.listed)).await.cloned()
    }

    async fn refresh(&self) -> Result<(), SourceError> {
        self.list_again().await.map(drop)
    }
}

impl fmt::Debug for SkillSpace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SkillSpace").field("id", &self.id).finish_non_exhaustive()
    }
}

impl AgentKit {
    /// The spaces in `SKILL_SPACE_ID`, whose ids are separated by commas. If two have a skill of the same name,
    /// the later space wins.
    ///
    /// # Errors
    /// If the variable holds something that is not the id of a space.
    pub fn skill_spaces(&self) -> Result<MergedSource, Error> {
        let mut ids = self.config.space_ids.split(',').map(str::trim).filter(|id| !id.is_empty());
        ids.try_fold(MergedSource::new(), |merged, id| Ok(merged.with(SkillSpace::new(self, id)?)))
    }
}
