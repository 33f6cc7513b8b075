//! Takes skills from the Skill Spaces of Volcengine's and `BytePlus`'s `AgentKit`, and runs them in its sandboxes.
//!
//! **This crate has met only a mock of the service**, written from the source of the official clients.
//!
//! ```
//! use skills_agentkit::{AgentKit, Conversation};
//! use skills_runtime::{Context, Scripts, SkillRuntime, SkillSet};
//!
//! # async fn run(skills: &SkillSet) -> Result<(), Box<dyn std::error::Error>> {
//! let kit = AgentKit::from_env()?;
//! let builder = kit.configure(kit.mode().await?, SkillRuntime::builder(skills), Scripts::sandboxed())?;
//! let runtime = builder.build_from(kit.skill_spaces()?).await?;
//!
//! let conversation = Conversation::new("analyst", "user-7", "chat-42");
//! let session = runtime.session(Context::new().with(conversation)).await;
//! # Ok(()) }
//! ```
//!
//! Each piece also works alone: [`SkillSpace`] is a source, [`SkillsSandbox`] makes a tool, and [`AioSandbox`] is an
//! executor of scripts.

mod aio;
mod cloud;
mod delegate;
mod error;
mod http;
mod mode;
mod sandbox;
mod secrets;
mod space;

pub use self::aio::AioSandbox;
pub use self::cloud::{AgentKit, Credentials};
pub use self::delegate::SkillsSandbox;
pub use self::error::Error;
pub use self::mode::SkillsMode;
pub use self::sandbox::Conversation;
pub use self::space::SkillSpace;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/agentkit.md")]
mod manual {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/migrating.md")]
mod migrating {}
