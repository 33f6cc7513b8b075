//! Agent skills, checked at compile time and embedded in the binary.
//!
//! A skill is a folder with a `SKILL.md` and any files beside it, in the open
//! [Agent Skills](https://github.com/agentskills/agentskills) format. [`skills!`] checks a tree of them while
//! your crate compiles and embeds it as a [`SkillSet`]. If it compiles, every skill loads and every file that a
//! skill links to is in the binary.
//!
//! ```
//! use skills_runtime::{SkillDiscoveryToolset, SkillSet, skills};
//!
//! static SKILLS: SkillSet = skills!("skills");
//!
//! let weather = SKILLS.find("weather").unwrap();
//! assert!(weather.resource("references/cities.txt").is_some());
//!
//! // The prompt and the tools with which a model finds and reads skills by itself.
//! let toolset = SkillDiscoveryToolset::new(&SKILLS);
//! assert!(toolset.prompt("You are helpful.").contains(weather.description()));
//! ```
//!
//! # Features
//!
//! None is on by default, and then a program gains no async runtime and no YAML parser.
//!
//! | Feature | Adds | Start at |
//! |---|---|---|
//! | `search` | Ranked search, and a catalogue for each request | `SkillSet::search` |
//! | `session` | Tools, guardrails, approvals and snapshots | `SkillRuntime` |
//! | `scripts` | `session`, and skills' scripts in a sandbox with a workspace | `Scripts` |
//! | `network` | `scripts`, and named hosts and secrets for a skill's scripts | `Grant::allow_host` |
//! | `install` | Writing skills out for other agents | `Installer` |
//! | `load` | `install`, and skills from folders and other sources at run time | `Loader` |
//! | `manifest` | `load`, and `skills.toml` at run time. The macro does not need it | `Loader::load` |
//! | `watch` | `load`, and reloading when a folder changes | `Watch` |
//! | `url` | `load`, and a skill from a URL | `UrlLoader` |
//! | `include_dir` | `load`, and a tree that `include_dir!` embedded | `Loader::load_included` |
//! | `replay` | `scripts`, `manifest`, and replaying skills' recordings in a test | `SkillRuntime::replay` |
//! | `full` | All of them | |

#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "session")]
mod approval;
#[cfg(feature = "session")]
mod builtin;
mod discovery;
#[cfg(feature = "install")]
mod install;
#[cfg(feature = "load")]
mod load;
#[cfg(any(feature = "session", feature = "watch"))]
mod lock;
mod macros;
mod model;
#[cfg(feature = "replay")]
mod replay;
#[cfg(feature = "session")]
mod runtime;
#[cfg(feature = "search")]
mod search;
#[cfg(feature = "session")]
mod session;
mod tokens;
#[cfg(feature = "session")]
mod tool;
mod wording;
#[cfg(feature = "scripts")]
mod workspace;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

#[cfg(any(feature = "load", feature = "session"))]
pub use async_trait::async_trait;
pub use serde_json;
#[cfg(feature = "session")]
pub use {schemars, serde};

pub use self::discovery::{
    RECOMMENDED_SKILL_INSTRUCTIONS, SkillCatalog, SkillDiscoveryToolset, prompt_with_skill_instructions,
};
#[cfg(feature = "install")]
pub use self::install::{InstallError, InstallOutcome, InstallState, InstalledSkill, Installer};
#[cfg(feature = "load")]
pub use self::load::*;
pub use self::model::*;
#[cfg(feature = "replay")]
pub use self::replay::{ReplayError, ReplayReport};
#[cfg(feature = "scripts")]
pub use self::workspace::*;
#[cfg(feature = "session")]
pub use self::{approval::*, runtime::*, session::*, tool::*};
