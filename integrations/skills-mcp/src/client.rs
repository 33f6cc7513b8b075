//! The coding agents that need something of their own. The tests in `cargo-skills/tests/clients` run each.

use rmcp::model::Implementation;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Client {
    /// Gives each of a prompt's arguments one word, and drops the rest.
    ClaudeCode,
    /// Fills only a prompt's required arguments. If there is just one, it gets all the words.
    GeminiCli,
    /// Treats a prompt as a template of its own: it fills in `$1`, runs ``!`command` `` and attaches `@file`.
    OpenCode,
    Other,
}

impl Client {
    pub(crate) fn new(identity: Option<&Implementation>) -> Self {
        match identity.map(|identity| identity.name.as_str()) {
            Some("claude-code") => Self::ClaudeCode,
            Some("gemini-cli-mcp-client") => Self::GeminiCli,
            Some("opencode") => Self::OpenCode,
            _ => Self::Other,
        }
    }

    /// How many bytes of a server's instructions are sure to reach the model. Claude Code keeps about 4,096.
    pub(crate) fn instructions_limit(self) -> usize {
        if matches!(self, Self::GeminiCli | Self::OpenCode) { usize::MAX } else { 4000 }
    }
}
