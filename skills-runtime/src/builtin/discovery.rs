//! The discovery tools in a session, which may first have to read a skill from its source.
//!
//! Their descriptions and answers are in [`crate::discovery`], which works without a session.

use async_trait::async_trait;
use serde_json::Value;

use super::{BuiltinCall, BuiltinTool, Definition, normalize_name};
use crate::discovery::arguments::Arguments;
use crate::discovery::page::page_of_instructions;
#[cfg(feature = "search")]
use crate::discovery::search;
use crate::discovery::{list, load, resource};
use crate::session::SessionRun;
use crate::tool::ToolError;
use crate::{Skill, ToolOutput};

pub(super) fn definitions() -> Vec<Definition> {
    vec![
        Definition::new(&ListSkills, list::spec()),
        Definition::new(&LoadSkill, load::spec()),
        Definition::new(&LoadSkillResource, resource::spec()),
        #[cfg(feature = "search")]
        Definition::new(&SearchSkills, search::spec()),
    ]
}

#[derive(Debug)]
struct ListSkills;

#[async_trait]
impl BuiltinTool for ListSkills {
    async fn normalize(&self, session: SessionRun<'_>, arguments: &mut Value) -> Result<(), String> {
        // Tags match in any case, so all that match get the spelling of the first.
        let mut tags = session.listed().skills().flat_map(Skill::tags);
        let written = Arguments(arguments).text("tag").trim();
        if let Some(tag) = tags.find(|tag| tag.eq_ignore_ascii_case(written)) {
            arguments["tag"] = tag.into();
        }
        Ok(())
    }

    async fn run(&self, call: &BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
        Ok(ToolOutput::new(list::answer(call.session.listed(), call.arguments)?))
    }
}

#[derive(Debug)]
struct LoadSkill;

#[async_trait]
impl BuiltinTool for LoadSkill {
    async fn normalize(&self, session: SessionRun<'_>, arguments: &mut Value) -> Result<(), String> {
        normalize_name(session, arguments).map(drop)
    }

    async fn run(&self, call: &BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
        let skill = call.session.read(call.arguments.text("name")).await?;
        let instructions = call.session.instructions_of(skill);
        Ok(ToolOutput::new(page_of_instructions(&instructions, call.arguments.count("offset"))?))
    }

    /// The skill becomes active only here, once it is certain that the model gets its instructions.
    fn finish(&self, session: SessionRun<'_>, arguments: Arguments<'_>) -> Result<(), String> {
        session.activate(session.named_in(arguments)?);
        Ok(())
    }
}

#[derive(Debug)]
struct LoadSkillResource;

#[async_trait]
impl BuiltinTool for LoadSkillResource {
    async fn normalize(&self, session: SessionRun<'_>, arguments: &mut Value) -> Result<(), String> {
        let skill = session.read(normalize_name(session, arguments)?.name()).await?;
        arguments["path"] = resource::resolve(skill, Arguments(arguments).text("path"))?.into();
        Ok(())
    }

    async fn run(&self, call: &BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
        let skill = call.session.read(call.arguments.text("name")).await?;
        Ok(resource::answer(skill, call.arguments, call.session.settings().shows_images)?)
    }
}

#[cfg(feature = "search")]
#[derive(Debug)]
struct SearchSkills;

#[cfg(feature = "search")]
#[async_trait]
impl BuiltinTool for SearchSkills {
    /// Indexing a large set takes seconds, during which the executor must go on serving other sessions.
    async fn prepare(&self, call: &mut BuiltinCall<'_>) -> Result<(), String> {
        let set = call.session.listed().set;
        if set.contents.index.get().is_none() {
            let set = set.clone();
            crate::tool::callback::off_thread(move || _ = set.index()).await;
        }
        Ok(())
    }

    async fn run(&self, call: &BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
        Ok(ToolOutput::new(search::answer(call.session.listed(), call.arguments)?))
    }
}
