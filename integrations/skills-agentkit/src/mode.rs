//! Where skills run, and how the environment decides that.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;
use serde_json::json;
use skills_runtime::{Scripts, SkillRuntimeBuilder};

use crate::cloud::Api;
use crate::{AgentKit, AioSandbox, Error, SkillsSandbox};

/// Where skills run. As text, it is `local`, `skills_sandbox` or `aio_sandbox`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SkillsMode {
    /// Scripts and the workspace tools run on this machine.
    Local,
    /// The model hands whole tasks to an agent in a [`SkillsSandbox`].
    SkillsSandbox,
    /// Scripts and the workspace tools run in an [`AioSandbox`].
    AioSandbox,
}

impl SkillsMode {
    fn name(self) -> &'static str {
        match self {
            Self::Local => "local",
            Self::SkillsSandbox => "skills_sandbox",
            Self::AioSandbox => "aio_sandbox",
        }
    }
}

impl fmt::Display for SkillsMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for SkillsMode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let unknown = || format!("{text:?} is no skills mode; write local, skills_sandbox or aio_sandbox");
        let modes = [Self::Local, Self::SkillsSandbox, Self::AioSandbox];
        modes.into_iter().find(|mode| mode.name() == text).ok_or_else(|| Error::Config(unknown()))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct ToolInfo {
    tool_type: Option<String>,
}

impl AgentKit {
    /// The mode that the environment asks for. The first of these decides:
    ///
    /// 1. `SKILLS_MODE`.
    /// 2. `AIO_SANDBOX_URL` gives `aio_sandbox`.
    /// 3. Without `AGENTKIT_TOOL_ID`, it is `local`.
    /// 4. The service is asked for that tool's type. `All-in-one` gives `aio_sandbox`, and `Skill` gives
    ///    `skills_sandbox`. So does any other type, or the service's refusal to say, with a warning.
    ///
    /// # Errors
    /// If the service must be asked, and gives no answer.
    pub async fn mode(&self) -> Result<SkillsMode, Error> {
        let config = &self.config;
        if let Some(mode) = config.mode.or(config.self_hosted.as_ref().map(|_| SkillsMode::AioSandbox)) {
            return Ok(mode);
        }
        let Some(tool_id) = &config.tool_id else { return Ok(SkillsMode::Local) };
        match self.call(Api::Skills, "GetTool", &json!({"ToolId": tool_id})).await {
            Ok(ToolInfo { tool_type }) => match tool_type.as_deref() {
                Some("All-in-one") => return Ok(SkillsMode::AioSandbox),
                Some("Skill") => {}
                _ => tracing::warn!(tool_type, "taking a custom tool for skills_sandbox; set SKILLS_MODE"),
            },
            Err(error @ Error::Service { .. }) => {
                tracing::warn!(%error, "taking an unknown tool for skills_sandbox; set SKILLS_MODE");
            }
            Err(error) => return Err(error),
        }
        Ok(SkillsMode::SkillsSandbox)
    }

    /// Turns discovery on, and gives `builder` the tools of `mode`.
    ///
    /// `local` says how scripts run on this machine. Its variables and limits also apply in an All-in-one sandbox.
    ///
    /// # Errors
    /// If the environment names no sandbox for a mode that takes one.
    pub fn configure(
        &self,
        mode: SkillsMode,
        builder: SkillRuntimeBuilder,
        local: Scripts,
    ) -> Result<SkillRuntimeBuilder, Error> {
        let (config, builder) = (&self.config, builder.discovery(true));
        let missing = |variables| Error::Config(format!("the mode {mode} takes {variables}"));
        let scripts = match mode {
            SkillsMode::Local => local,
            SkillsMode::AioSandbox => {
                let hosted = || config.tool_id.as_ref().map(|tool_id| AioSandbox::hosted(self, tool_id));
                let sandbox = config.self_hosted.clone().or_else(hosted);
                local.moved_to(sandbox.ok_or_else(|| missing("AGENTKIT_TOOL_ID or AIO_SANDBOX_URL"))?)
            }
            SkillsMode::SkillsSandbox => {
                let tool_id = config.skills_tool_id.as_ref().or(config.tool_id.as_ref());
                let tool_id =
                    tool_id.ok_or_else(|| missing("AGENTKIT_TOOL_ID or AGENTKIT_TOOL_ID_SKILLS"))?;
                return Ok(builder.tool(SkillsSandbox::new(self, tool_id).tool()));
            }
        };
        Ok(builder.scripts(scripts).workspace_tools(true))
    }
}
