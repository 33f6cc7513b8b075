//! What the rules share: the facts that they look at, the findings that they make, and their levels.

pub(super) mod advice;
mod fact;
mod finding;
mod findings;
mod inspection;
mod levels;
#[cfg_attr(not(feature = "manifest"), allow(dead_code, unreachable_pub, reason = "no manifest is read"))]
mod manifest;
mod phrase;

pub(crate) use self::fact::Fact;
pub(crate) use self::finding::{Finding, Place};
pub(super) use self::findings::Findings;
pub use self::inspection::{InspectedFolder, Inspection};
pub(crate) use self::inspection::{InspectedManifest, InspectedSource};
pub(crate) use self::levels::Levels;
pub(super) use self::levels::{BadSetting, Setting};
#[cfg_attr(not(feature = "manifest"), allow(unreachable_pub, reason = "only `manifest` exports it"))]
pub use self::manifest::Difference;
pub(crate) use self::manifest::Locked;
pub(crate) use self::phrase::{Part, Phrase, code};
