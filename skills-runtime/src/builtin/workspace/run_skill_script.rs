//! The tool `run_skill_script`.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};
use skills_format::path::{self, BASE_DIR, CLAUDE_SKILL_DIR};

use super::{definition, provide, workspace_in};
use crate::discovery::arguments::{Arguments, name_parameter, object, parameter};
use crate::discovery::resource;
use crate::runtime::builtin::{BuiltinCall, BuiltinTool, Definition, GovernedBy, SessionAccess};
use crate::runtime::{BuildError, Settings};
use crate::tool::ToolError;
use crate::wording::quoted;
use crate::workspace::Runner;
use crate::workspace::interpreter::CommandLine;
use crate::{Context, Resource, Scripts, Skill, ToolAnnotations, ToolSpec, Workspace};

#[derive(Debug)]
pub(super) struct RunSkillScript;

#[async_trait]
impl BuiltinTool for RunSkillScript {
    fn set_up(&self, settings: &mut Settings) -> Result<Option<Definition>, BuildError> {
        let Some(scripts) = settings.extensions.get::<Scripts>().cloned() else { return Ok(None) };
        settings.extend(Arc::new(Runner::new(&scripts)?));
        Ok(Some(Definition {
            // A source's listing does not say whether a skill has files.
            needs_skill: Some(|skill| skill.deferred.is_some() || skill.resources().len() > 0),
            skill_note,
            ..definition(spec(), &scripts, GovernedBy::NamedSkill)
        }))
    }

    fn start_session(&self, settings: &Settings, context: &Context, extensions: Context) -> Context {
        extensions.with(Workspace::new(settings.extensions.get().cloned(), context.clone()))
    }

    async fn normalize(&self, session: &dyn SessionAccess, arguments: &mut Value) -> Result<(), String> {
        let ScriptCall { skill, script, args } = ScriptCall::new(session, Arguments(arguments))?;
        *arguments = json!({"name": skill.name(), "path": script.path(), "args": args});
        Ok(())
    }

    async fn prepare(&self, call: BuiltinCall<'_>) -> Result<(), String> {
        provide(call.session, &[call.arguments.text("name").to_owned()]).await
    }

    async fn run(&self, call: BuiltinCall<'_>) -> Result<String, ToolError> {
        let ScriptCall { skill, script, args } = ScriptCall::new(call.session, call.arguments)?;
        let folder = Workspace::folder_of(skill).ok_or_else(|| {
            format!("{} cannot be a folder's name, so its scripts cannot run", quoted(skill.name()))
        })?;
        let not_a_script =
            || format!("{} is not a script: it has no `#!` line or known extension", quoted(script.path()));
        let command = |runner: &Runner, folder: &str| {
            let location = path::join(folder, script.path());
            let mut command =
                CommandLine::of(script, &location, &runner.interpreters).ok_or_else(not_a_script)?;
            command.args.extend(args.iter().map(|arg| arg.replace(BASE_DIR, folder)));
            Ok(command)
        };
        workspace_in(call.session.extensions()).run(&folder, call.timeout, command).await
    }
}

fn spec() -> ToolSpec {
    let description = "Run one of a skill's scripts, and get its exit code and output. It starts in the skill's \
        folder, from which the user's files are in ../../uploads, and files for the user go in ../../outputs.";
    let properties = json!({
        "name": name_parameter(),
        "path": parameter("string", "The path from the skill's folder, such as scripts/run.py."),
        "args": {
            "type": "array",
            "items": {"type": "string"},
            "description": "The script's arguments, one to an item. No shell reads them, so add no quotes.",
        },
    });
    ToolSpec::new("run_skill_script", description, object(properties, &["name", "path"]))
        .annotated(ToolAnnotations::new())
}

/// What the arguments of a call refer to.
struct ScriptCall<'a> {
    skill: &'a Skill,
    script: &'a Resource,
    args: Vec<String>,
}

impl<'a> ScriptCall<'a> {
    /// The session has already read the skill, to find the policy that the call runs under.
    fn new(session: &'a dyn SessionAccess, arguments: Arguments<'_>) -> Result<Self, String> {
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

/// What a model must know of an active skill to follow the paths in its instructions.
fn skill_note(skill: &Skill) -> String {
    let folder = Workspace::folder_of(skill).filter(|_| skill.resources().len() > 0);
    folder.map_or_else(String::new, |folder| {
        format!(
            "This skill's folder, which `{BASE_DIR}` stands for, is {} in the workspace. Run its scripts with \
             `run_skill_script`.",
            quoted(&folder)
        )
    })
}

fn words(args: &Value) -> Option<Vec<String>> {
    let word = |arg: &Value| match arg {
        Value::String(text) if !text.contains('\0') => Some(text.replace(CLAUDE_SKILL_DIR, BASE_DIR)),
        Value::Number(_) | Value::Bool(_) => Some(arg.to_string()),
        _ => None,
    };
    if args.is_null() { Some(Vec::new()) } else { args.as_array()?.iter().map(word).collect() }
}
