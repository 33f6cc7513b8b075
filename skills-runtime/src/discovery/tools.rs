//! The discovery tools, as a model is told of them.

use serde_json::json;

use crate::ToolSpec;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DiscoveryTool {
    List,
    Load,
    LoadResource,
    #[cfg(feature = "search")]
    Search,
}

impl DiscoveryTool {
    pub(crate) const ALL: &[Self] = &[
        Self::List,
        Self::Load,
        Self::LoadResource,
        #[cfg(feature = "search")]
        Self::Search,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::List => "list_skills",
            Self::Load => "load_skill",
            Self::LoadResource => "load_skill_resource",
            #[cfg(feature = "search")]
            Self::Search => "search_skills",
        }
    }

    /// No schema lists the skills' names, or it would grow with the set.
    pub(crate) fn spec(self) -> ToolSpec {
        let text = |description| json!({"type": "string", "description": description});
        let count = |description| json!({"type": "integer", "description": description});
        let name = text("The skill's name.");
        let (description, parameters) = match self {
            Self::List => (
                "List the available skills with their descriptions, a page at a time.",
                json!({
                    "type": "object",
                    "properties": {"tag": text("Only skills with this tag."), "page": count("The page, from 1.")},
                }),
            ),
            Self::Load => (
                "Load a skill's instructions and the list of its files. Do this before a task that it covers.",
                json!({"type": "object", "properties": {"name": name}, "required": ["name"]}),
            ),
            Self::LoadResource => (
                "Read a file of a skill, or list one of its folders.",
                json!({
                    "type": "object",
                    "properties": {
                        "name": name,
                        "path": text("The path from the skill's folder, such as references/guide.md."),
                        "offset": count("Where to go on, as the end of the previous page says."),
                    },
                    "required": ["name", "path"],
                }),
            ),
            #[cfg(feature = "search")]
            Self::Search => (
                "Find the skills that best fit a task, by the words in them. If none fits, try other words.",
                json!({
                    "type": "object",
                    "properties": {"query": text("Keywords for the task, with the tools or formats involved.")},
                    "required": ["query"],
                }),
            ),
        };
        ToolSpec::new(self.name(), description, parameters)
    }
}
