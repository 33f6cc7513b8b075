//! The tool `run_skill_script`.

use std::time::Duration;

use serde_json::{Value, json};
use skills_format::path::{self, BASE_DIR};

use super::Workspace;
use super::interpreter::CommandLine;
use crate::arguments::Arguments;
use crate::discovery::read;
use crate::governed::session::Attempt;
use crate::wording::quoted;
use crate::{Resource, Skill, ToolSpec};

pub(crate) fn spec() -> ToolSpec {
    let description = "Run one of a skill's scripts, and get its exit code and output. It starts in the skill's \
        folder, from which the user's files are in ../../uploads, and files for the user go in ../../outputs.";
    let parameters = json!({
        "type": "object",
        "properties": {
            "name": {"type": "string", "description": "The skill's name."},
            "path": {"type": "string", "description": "The path from the skill's folder, such as scripts/run.py."},
            "args": {
                "type": "array",
                "items": {"type": "string"},
                "description": "The script's arguments, one to an item. No shell reads them, so add no quotes.",
            },
        },
        "required": ["name", "path"],
    });
    ToolSpec::new("run_skill_script", description, parameters)
}

/// A call of the tool, understood. Each error is an answer for the model.
pub(crate) struct ScriptCall<'a> {
    skill: &'a Skill,
    script: &'a Resource,
    args: Vec<String>,
}

impl<'a> ScriptCall<'a> {
    pub(crate) fn new(skill: &'a Skill, arguments: Arguments<'_>) -> Result<Self, String> {
        // Other kits pass options in further arguments, and the script must not run without them.
        let mut given = arguments.0.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        if let Some((key, _)) = given.find(|(key, _)| !["name", "path", "args"].contains(&key.as_str())) {
            return Err(format!(
                "there is no argument {}; put all that the script needs in `args`",
                quoted(key)
            ));
        }
        let written = arguments.text("path")?;
        let script = read::find(skill, written).ok_or_else(|| read::missing(skill, written))?;
        let args = words(&arguments.0["args"]).ok_or(
            r#"the argument `args` must be a list of strings with no NUL in them, such as ["--size", "3"]"#,
        )?;
        Ok(Self { skill, script, args })
    }

    /// The arguments in their one spelling, so that a guardrail which checks a path cannot be talked around.
    pub(crate) fn to_arguments(&self) -> Value {
        json!({"name": self.skill.name(), "path": self.script.path(), "args": self.args})
    }

    pub(crate) async fn run(self, workspace: &Workspace, timeout: Duration) -> Attempt {
        let folder = Workspace::folder_of(self.skill).ok_or_else(|| {
            format!("{} cannot be a folder's name, so its scripts cannot run", quoted(self.skill.name()))
        })?;
        let running = workspace.run(&folder, timeout, |runner, folder| {
            let location = path::join(folder, self.script.path());
            let mut command =
                CommandLine::of(self.script, &location, &runner.interpreters).ok_or_else(|| {
                    format!(
                        "{} is not a script: it has no `#!` line or known extension",
                        quoted(self.script.path())
                    )
                })?;
            command.args.extend(self.args.iter().map(|arg| arg.replace(BASE_DIR, folder)));
            Ok(command)
        });
        running.await
    }
}

/// What a model must know of an active skill to follow the paths in its instructions.
pub(crate) fn briefing(skill: &Skill) -> String {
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
        Value::String(text) if !text.contains('\0') => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(arg.to_string()),
        _ => None,
    };
    if args.is_null() { Some(Vec::new()) } else { args.as_array()?.iter().map(word).collect() }
}
