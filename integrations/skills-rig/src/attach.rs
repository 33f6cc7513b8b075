//! The one call that joins an agent to a session.

use rig_agent::AgentBuilder;
use rig_agent::agent::{NoToolConfig, WithBuilderTools};
use skills_runtime::Session;

use crate::SkillAgent;

/// Ends an [`AgentBuilder`] with a [`SkillAgent`].
///
/// A builder that was given a `ToolServerHandle` does not have this: other agents may share that registry, and
/// would call tools through this user's session.
pub trait BuildWithSkills: sealed::Sealed {
    /// Builds the agent for the conversation of `session`. It keeps its preamble, its hooks and its own tools.
    ///
    /// A turn may make 25 model calls, unless `default_max_turns` is set to something other than rig's default of 1.
    fn build_with_skills(self, session: Session) -> SkillAgent;
}

impl BuildWithSkills for AgentBuilder<NoToolConfig> {
    fn build_with_skills(self, session: Session) -> SkillAgent {
        SkillAgent::new(self.build(), session)
    }
}

impl BuildWithSkills for AgentBuilder<WithBuilderTools> {
    fn build_with_skills(self, session: Session) -> SkillAgent {
        SkillAgent::new(self.build(), session)
    }
}

mod sealed {
    pub trait Sealed {}

    impl<Tools> Sealed for rig_agent::AgentBuilder<Tools> {}
}
