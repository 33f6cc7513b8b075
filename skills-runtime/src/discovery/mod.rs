//! Lets a model find and read skills by itself, at a bounded cost in context.

mod catalog;
pub(crate) mod read;
#[cfg(feature = "search")]
mod search;
mod shelf;
mod tools;

use serde_json::{Map, Value};

pub(crate) use self::catalog::Budget;
pub use self::catalog::SkillCatalog;
pub(crate) use self::shelf::Shelf;
pub(crate) use self::tools::DiscoveryTool;
use crate::arguments::{self, Arguments, NOT_AN_OBJECT};
use crate::tokens::TokenCounter;
use crate::{SkillSet, ToolOutput, ToolSpec, wording};

/// Tells a model what skills are and how to use the discovery tools.
pub const RECOMMENDED_SKILL_INSTRUCTIONS: &str = "\
You have skills: instructions, with supporting files, for particular kinds of task.
- Before you start a task, check whether a skill's description fits it. `list_skills` shows every skill.
- If one fits, call `load_skill` with its name, and follow the instructions that it returns.
- When those point to a file of the skill, read it with `load_skill_resource`. Read only what you need.
- A skill is not a tool, so do not call it by its name. If no skill fits, go on without one.";

/// [`RECOMMENDED_SKILL_INSTRUCTIONS`], then `base`. With no catalogue, the model starts from `list_skills`.
pub fn prompt_with_skill_instructions(base: &str) -> String {
    paragraphs([RECOMMENDED_SKILL_INSTRUCTIONS, base])
}

/// Joins the parts that are not empty.
pub(crate) fn paragraphs<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// The prompt and the tools with which a model finds and reads the skills of a set.
///
/// It is synchronous and keeps no state, so it fits any agent loop. A hidden skill is not shown.
///
/// ```
/// use skills_runtime::serde_json::json;
/// use skills_runtime::{SkillDiscoveryToolset, SkillSet, skills};
///
/// static SKILLS: SkillSet = skills!("skills");
///
/// let toolset = SkillDiscoveryToolset::new(&SKILLS);
/// let (prompt, tools) = (toolset.prompt("You are helpful."), toolset.tools());
/// // Send both to the model, and answer each call that it makes:
/// let output = toolset.call("load_skill", &json!({"name": "weather"}));
/// assert!(!output.is_error());
/// ```
#[derive(Debug, Clone)]
pub struct SkillDiscoveryToolset {
    set: SkillSet,
    budget: Budget,
}

impl SkillDiscoveryToolset {
    /// The toolset for `set`.
    pub fn new(set: &SkillSet) -> Self {
        Self { set: set.clone(), budget: Budget::default() }
    }

    /// Sets how many tokens the catalogue may take; 4,000 by default.
    ///
    /// Over the budget, descriptions are shortened and then skills are left out. The line that says so stays,
    /// however small the budget.
    #[must_use]
    pub fn with_catalog_budget(mut self, tokens: usize) -> Self {
        self.budget.tokens = tokens;
        self
    }

    /// Counts tokens with `count`, not as four bytes each.
    #[must_use]
    pub fn with_token_counter(mut self, count: impl Fn(&str) -> usize + Send + Sync + 'static) -> Self {
        self.budget.counter = TokenCounter::new(count);
        self
    }

    /// The catalogue, and what its budget cut from it.
    pub fn catalog(&self) -> SkillCatalog {
        SkillCatalog::new(Shelf::whole(&self.set), &self.budget)
    }

    /// A system prompt: [`RECOMMENDED_SKILL_INSTRUCTIONS`], the catalogue and `base`. For an empty set, `base`.
    pub fn prompt(&self, base: &str) -> String {
        self.catalog().prompt(base)
    }

    /// The tools to offer, or none for an empty set. They are the same for every other set.
    pub fn tools(&self) -> Vec<ToolSpec> {
        self.offered().iter().map(|tool| tool.spec()).collect()
    }

    /// Answers a call. A model's mistake gives an error output that says how to mend it.
    pub fn call(&self, tool: &str, arguments: &Value) -> ToolOutput {
        self.answer(tool, arguments).map_or_else(ToolOutput::error, ToolOutput::ok)
    }

    fn offered(&self) -> &'static [DiscoveryTool] {
        if Shelf::whole(&self.set).is_empty() { &[] } else { DiscoveryTool::ALL }
    }

    fn answer(&self, name: &str, arguments: &Value) -> Result<String, String> {
        let visible = Shelf::whole(&self.set);
        let Some(tool) = DiscoveryTool::ALL.iter().find(|tool| tool.name() == name) else {
            let unknown = || wording::unknown("tool", name, self.offered().iter().map(|tool| tool.name()));
            return Err(visible.mistaken_for_tool(name).unwrap_or_else(unknown));
        };
        let mut arguments = match arguments {
            Value::Object(arguments) => arguments.clone(),
            Value::Null => Map::new(),
            _ => return Err(NOT_AN_OBJECT.to_owned()),
        };
        arguments::translate(&mut arguments);
        let arguments = Value::Object(arguments);
        let arguments = Arguments(&arguments);
        match tool {
            DiscoveryTool::List => visible.list(arguments),
            DiscoveryTool::Load => Ok(read::skill(visible.named_in(arguments)?.1)),
            DiscoveryTool::LoadResource => read::resource(visible.named_in(arguments)?.1, arguments),
            #[cfg(feature = "search")]
            DiscoveryTool::Search => visible.search(arguments),
        }
    }
}
