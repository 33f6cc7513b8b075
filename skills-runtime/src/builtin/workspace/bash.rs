//! The tool `bash`.

use async_trait::async_trait;
use serde_json::{Value, json};
use skills_format::path::{BASE_DIR, CLAUDE_SKILL_DIR, PLUGIN_ROOT, PLUGIN_VARIABLE};

use super::base_dir::active_folder;
use super::place::Place;
use super::prepare::{self, prepared, set_up};
use super::shared_files::{needs_plugin_folder, plugin_folder, with_shared_paths};
use crate::builtin::{BuiltinCall, BuiltinTool, Definition, Kept};
use crate::discovery::arguments::{Arguments, object, parameter};
use crate::session::SessionRun;
use crate::tool::ToolError;
use crate::{ToolAnnotations, ToolOutput, ToolSpec};

pub(super) fn definition(place: &Place) -> Definition {
    let properties = json!({"command": parameter("string", "The command line.")});
    let description = format!(
        "Run a command in a new shell {}, and get its exit code and output. Background jobs end with it.",
        place.shell
    );
    let spec = ToolSpec::new("bash", description, object(properties, &["command"]));
    Definition { kept: Kept::StartAndEnd, ..Definition::new(&Bash, spec.annotated(ToolAnnotations::new())) }
}

#[derive(Debug)]
struct Bash;

#[async_trait]
impl BuiltinTool for Bash {
    async fn normalize(&self, session: SessionRun<'_>, arguments: &mut Value) -> Result<(), String> {
        let mut command = with_shared_paths(session, Arguments(arguments).text("command")).await?;
        if needs_plugin_folder(&command)
            && let Some(folder) = plugin_folder(session, &command).await?
        {
            // The plugin's scripts read the variable too.
            let exporting = format!("export {PLUGIN_VARIABLE}={PLUGIN_ROOT}; {command}");
            command =
                with_folder(&exporting, PLUGIN_ROOT, &set_up(session.workspace().absolute(&folder)).await?);
            arguments["command"] = command.clone().into();
        }
        let (command, placeholder) = if has_own_variable(&command) {
            (command, CLAUDE_SKILL_DIR)
        } else {
            (command.replace(CLAUDE_SKILL_DIR, BASE_DIR), BASE_DIR)
        };
        if command.contains(placeholder) {
            let folder = active_folder(session).await?;
            let absolute = set_up(session.workspace().absolute(&folder)).await?;
            arguments["command"] = with_folder(&command, placeholder, &absolute).into();
        }
        Ok(())
    }

    async fn prepare(&self, call: &mut BuiltinCall<'_>) -> Result<(), String> {
        prepare::for_program(call, call.session.active_skills(), [call.arguments.text("command")]).await
    }

    async fn run(&self, call: &BuiltinCall<'_>) -> Result<ToolOutput, ToolError> {
        prepared(call)?.run_shell(call.arguments.text("command"), call.timeout).await
    }

    async fn partial_answer(&self, call: &BuiltinCall<'_>) -> Option<ToolOutput> {
        prepared(call).ok()?.output_so_far().await
    }
}

/// Whether `baseDir` is a variable in `command`, as in `${baseDir}` or `baseDir = "out"; f"{baseDir}/a"`.
fn has_own_variable(command: &str) -> bool {
    command.match_indices("baseDir").any(|(start, name)| {
        let (before, after) = (&command[..start], &command[start + name.len()..]);
        before.ends_with("${") || !(before.ends_with('{') && after.starts_with('}'))
    })
}

/// Puts `folder` in the place of each `placeholder`, as one word whatever quotes are open there.
fn with_folder(command: &str, placeholder: &str, folder: &str) -> String {
    if folder.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
        return command.replace(placeholder, folder);
    }
    let word = format!("'{}'", folder.replace('\'', r"'\''"));
    let mut pieces = command.split(placeholder);
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let quote = open_quote(&filled);
        filled.extend([quote, &word, quote, piece]);
    }
    filled
}

/// The quotation mark that is still open at the end of `command`, if any.
fn open_quote(command: &str) -> &'static str {
    let (mut open, mut chars) = ("", command.chars());
    while let Some(c) = chars.next() {
        match (open, c) {
            ("", '\'') => open = "'",
            ("", '"') => open = "\"",
            ("'", '\'') | ("\"", '"') => open = "",
            ("" | "\"", '\\') => _ = chars.next(),
            _ => {}
        }
    }
    open
}
