//! Lets a model find and read skills by itself, at a bounded cost in context.

pub(crate) mod arguments;
mod catalog;
mod layout;
pub(crate) mod list;
pub(crate) mod load;
pub(crate) mod page;
pub(crate) mod picture;
pub(crate) mod resource;
#[cfg(feature = "search")]
pub(crate) mod search;
mod visible;

use std::sync::LazyLock;

use serde_json::{Value, json};

use self::arguments::Arguments;
pub(crate) use self::catalog::Budget;
pub use self::catalog::SkillCatalog;
pub(crate) use self::visible::VisibleSkills;
use crate::tokens::TokenCounter;
use crate::{SkillSet, ToolOutput, ToolSpec, wording};

/// The discovery tools, in the order in which a model is told of them.
static SPECS: LazyLock<Vec<ToolSpec>> = LazyLock::new(|| {
    vec![
        list::spec(),
        load::spec(),
        resource::spec(),
        #[cfg(feature = "search")]
        search::spec(),
    ]
});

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
    shows_images: bool,
}

impl SkillDiscoveryToolset {
    /// The toolset for `set`.
    pub fn new(set: &SkillSet) -> Self {
        Self { set: set.clone(), budget: Budget::default(), shows_images: false }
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

    /// Makes `load_skill_resource` answer an image file with the [picture](ToolOutput::images). Off by default,
    /// since not every model takes images.
    #[must_use]
    pub fn with_images(mut self, is_on: bool) -> Self {
        self.shows_images = is_on;
        self
    }

    /// The catalogue, and what its budget cut from it.
    pub fn catalog(&self) -> SkillCatalog {
        SkillCatalog::new(VisibleSkills::unhidden(&self.set), &self.budget)
    }

    /// A catalogue of at most `tokens` tokens with the best matches for `request` first, for sets that are too
    /// large to list. Put it beside the user's message, so that the system prompt keeps its bytes and its cache.
    ///
    /// Weaker matches may be listed by name alone. The first call builds the index of [`SkillSet::search`].
    ///
    /// ```
    /// # use skills_runtime::{SkillDiscoveryToolset, SkillSet, skills};
    /// # static SKILLS: SkillSet = skills!("skills");
    /// let request = "What will the weather be in Osaka?";
    /// let catalog = SkillDiscoveryToolset::new(&SKILLS).catalog_for(request, 2_000);
    /// assert_eq!(catalog.listed().next(), Some("weather"));
    /// let message = format!("{request}\n\n{}", catalog.text());
    /// ```
    #[cfg(feature = "search")]
    pub fn catalog_for(&self, request: &str, tokens: usize) -> SkillCatalog {
        let budget = Budget { tokens, ..self.budget.clone() };
        SkillCatalog::for_request(VisibleSkills::unhidden(&self.set), request, &budget)
    }

    /// A system prompt: [`RECOMMENDED_SKILL_INSTRUCTIONS`], the catalogue and `base`. For an empty set, `base`.
    pub fn prompt(&self, base: &str) -> String {
        self.catalog().prompt(base)
    }

    /// The tools to offer, or none for an empty set. They do not depend on which skills the set has.
    pub fn tools(&self) -> Vec<ToolSpec> {
        if VisibleSkills::unhidden(&self.set).is_empty() { Vec::new() } else { SPECS.clone() }
    }

    /// Answers a call. A model's mistake gives an error output that says how to mend it.
    pub fn call(&self, tool: &str, arguments: &Value) -> ToolOutput {
        self.answer(tool, arguments).unwrap_or_else(ToolOutput::error)
    }

    /// An error describes the model's mistake, so that it can correct itself.
    fn answer(&self, name: &str, arguments: &Value) -> Result<ToolOutput, String> {
        let visible = VisibleSkills::unhidden(&self.set);
        let unknown = || {
            let nearest = || wording::unknown("tool", name, self.tools().iter().map(ToolSpec::name));
            visible.mistaken_for_tool(name).unwrap_or_else(nearest)
        };
        let spec = SPECS.iter().find(|spec| spec.name() == name).ok_or_else(unknown)?;
        let mut arguments = if arguments.is_null() { json!({}) } else { arguments.clone() };
        arguments::normalize(spec, &mut arguments)?;
        let arguments = Arguments(&arguments);
        let skill = || visible.named_in(arguments).map(|(_, skill)| skill);
        match name {
            "list_skills" => list::answer(visible, arguments).map(ToolOutput::new),
            "load_skill" => {
                page::page_of_instructions(&load::instructions(skill()?), arguments.count("offset"))
                    .map(ToolOutput::new)
            }
            "load_skill_resource" => resource::answer(skill()?, arguments, self.shows_images),
            #[cfg(feature = "search")]
            "search_skills" => search::answer(visible, arguments).map(ToolOutput::new),
            _ => Err(unknown()),
        }
    }
}
