//! Gives a [rig](https://docs.rs/rig/0.44) agent the skills, tools and limits of a
//! [`Session`](skills_runtime::Session), so that any of rig's model providers can drive it.
//!
//! ```
//! use rig_agent::AgentBuilder;
//! use skills_rig::{BuildWithSkills, Reply};
//! use skills_runtime::{Context, Interrupt, SkillRuntime};
//!
//! # use rig_core::test_utils::MockCompletionModel as Model;
//! # async fn run(model: Model, runtime: SkillRuntime) -> Result<(), skills_rig::Error> {
//! # let ask_a_person = |_| true;
//! let session = runtime.session(Context::new()).await;
//! let mut agent = AgentBuilder::new(model).build_with_skills(session);
//!
//! let mut history = Vec::new();
//! let mut reply = agent.chat("Refund invoice 7.", &mut history).await?;
//! while let Reply::Interrupted(Interrupt::Approval(pending)) = reply {
//!     let approved = ask_a_person(pending.reason().to_owned());
//!     reply = agent.resolve(&pending, approved, &mut history).await?;
//! }
//! # Ok(()) }
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]

mod agent;
mod approval;
mod attach;
#[cfg(feature = "search")]
mod catalog;
mod history;
mod hook;
mod interrupts;
mod reply;
mod stream;
mod tools;
mod turn;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::agent::SkillAgent;
pub use self::attach::BuildWithSkills;
pub use self::reply::{Error, Reply};
pub use self::stream::{Event, TurnStream};

/// Ignores poisoning: no update under these locks can be left half done by a panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rig.md")]
mod manual {}
