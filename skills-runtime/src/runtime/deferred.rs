//! A skill that has been listed, and is read when it is first used.

use std::any::Any;
use std::panic::RefUnwindSafe;

use async_trait::async_trait;

use super::SessionError;
use crate::Skill;

/// Reads the rest of a listed skill, once. The skill holds it as a `Box<dyn Deferred>`.
#[async_trait]
pub(super) trait Deferred: Send + Sync + RefUnwindSafe {
    /// The whole skill, if it has been read.
    fn get(&self) -> Option<&Skill>;

    /// A failure is not kept, so the next use tries again.
    async fn read(&self, listed: &Skill) -> Result<&Skill, SessionError>;
}

/// `None` if the skill is whole.
pub(super) fn of(skill: &Skill) -> Option<&dyn Deferred> {
    let erased: &dyn Any = skill.deferred.as_deref()?;
    erased.downcast_ref::<Box<dyn Deferred>>().map(AsRef::as_ref)
}
