//! The tool `run_skill_script`.

use async_trait::async_trait;
use serde_json::{Value, json};
use skills_format::path::{BASE_DIR, CLAUDE_SKILL_DIR};

use super::place::Place;
use super::prepare::{self, prepared};
use crate::builtin::{BuiltinCall, BuiltinTool, Definition, GovernedBy, Kept};
use crate::discovery::arguments::{Arguments, name_parameter, object, parameter};
use crate::discovery::resource;
use crate::session::SessionRun;
use crate::tool::ToolError;
use crate::wording::quoted;
use crate::{Resource, Skill, ToolAnnotations, ToolOutput, ToolSpec};

pub(super) fn definition(place: &Place) -> Definition {
    let description =
        format!("Run one of a skill's scripts, and get its exit code and output. {}", place.script);
    let properties = json!({
        "name": name_parameter(),
        "path": parameter("string", "The path from the skill's folder, such as scripts/run.py."),
        "args": {
            "type": "array",
            "items": {"type": "string"},
            "description": "The script's arguments, one to an item. No shell reads them, so add no quotes.",
        },
    });
    let spec = ToolSpec::new("run_skill_script", description, object(properties, &["name", "path"]));
    Definition {
        governed_by: GovernedBy::NamedSkill,
        // A source's listing does not say whether a skill has files.
        needs_skill: Some(|skill| skill.deferred.is_some() || skill.resources().len() > 0),
        skill_note: place.skill_note,
        kept: Kept::StartAndEnd,
        ..Definition::new(&RunSkillScript, spec.annotated(ToolAnnotations::new()))
    }
}

#[derive(Debug)]
struct RunSkillScript;

#[async_trait]
impl BuiltinTool for RunSkillScript {
    async fn normalize(&self, session: SessionRun<'_>, arguments: &mut Value) -> Result<(), String> {
        let ScriptCall { skill, script, mut args } = ScriptCall::new(session, Arguments(arguments))?;
        session.workspace().check_runnable(skill)?;
        session.workspace().redirect(skill, &mut args);
        *arguments = json!({"name": skill.name(), "path": script.path(), "args": args});
        Ok(())
    }

    async fn prepare(&self, call: &mut BuiltinCall<'_>) -> Result<(), String> {
        let ScriptCall { skill, args, .. } = ScriptCall::new(call.session, call.arguments)?;
        prepare::for_program(call, vec![skill.name().to_owned()], args.iter().map(String::as_str)).await
    }

    async fn run(&self, call: &BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
        let ScriptCall { skill, script, args } = ScriptCall::new(call.session, call.arguments)?;
        let args = |folder: &str| args.iter().map(|arg| arg.replace(BASE_DIR, folder)).collect();
        prepared(call)?.run_script(skill, script, args, call.timeout).await
    }

    async fn partial_answer(&self, call: &BuiltinCall<'_>) -> Option<ToolOutput> {
        prepared(call).ok()?.output_so_far().await
    }
}

/// What the arguments of a call refer to.
struct ScriptCall<'a> {
    skill: &'a Skill,
    script: &'a Resource,
    args: Vec<String>,
}

impl<'a> ScriptCall<'a> {
    /// The session has already read the skill, to find the policy that the call runs under.
    fn new(session: SessionRun<'a>, arguments: Arguments<'_>) -> Result<Self, String> {
        let skill = session.named_in(arguments)?;
        // Other kits pass options in further arguments, and the script must not run without them.
        let mut given = arguments.0.as_object().into_iter().flatten();
        if let Some((key, _)) = given.find(|(key, _)| !["name", "path", "args"].contains(&key.as_str())) {
            return Err(format!(
                "there is no argument {}; put all that the script needs in `args`",
                quoted(key)
            ));
        }
        let path = resource::resolve(skill, arguments.text("path"))?;
        let script = skill.resource(&path).ok_or_else(|| resource::missing(skill, &path))?;
        let args = words(&arguments.0["args"]).ok_or(
            r#"the argument `args` must be a list of strings with no NUL in them, such as ["--size", "3"]"#,
        )?;
        Ok(Self { skill, script, args })
    }
}

fn words(args: &Value) -> Option<Vec<String>> {
    let word = |arg: &Value| match arg {
        Value::String(text) if !text.contains('\0') => Some(text.replace(CLAUDE_SKILL_DIR, BASE_DIR)),
        Value::Number(_) | Value::Bool(_) => Some(arg.to_string()),
        _ => None,
    };
    if args.is_null() { Some(Vec::new()) } else { args.as_array()?.iter().map(word).collect() }
}
