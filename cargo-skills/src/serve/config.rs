//! `--config`: a coding agent's settings for the command line that asks for them.

use std::env;
use std::ffi::OsString;

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use serde_json::{Map, Value, json};
use toml_edit::Array;

use crate::output;

#[derive(Debug, Clone, Copy, ValueEnum)]
pub(super) enum Client {
    ClaudeCode,
    Codex,
    GeminiCli,
    Opencode,
}

/// Prints the settings with which `client` starts this same server. It is to pass on its own `variables`.
pub(super) fn print(client: Client, variables: &[&str]) -> Result<()> {
    let command = command_line()?;
    let (program, args) = (&command[0], &command[1..]);
    let mut server = json!({"command": program, "args": args});
    let (file, settings) = match client {
        Client::ClaudeCode => (".mcp.json", format!("{:#}", json!({"mcpServers": {"skills": server}}))),
        Client::Codex => ("~/.codex/config.toml", codex(program, args, variables)),
        Client::GeminiCli => {
            // It withholds the variables that look like secrets, unless they are named.
            let passed: Map<_, _> =
                variables.iter().map(|&name| (name.to_owned(), format!("${name}").into())).collect();
            server["env"] = Value::Object(passed);
            (".gemini/settings.json", format!("{:#}", json!({"mcpServers": {"skills": server}})))
        }
        Client::Opencode => (
            "opencode.json",
            format!("{:#}", json!({"mcp": {"skills": {"type": "local", "command": command}}})),
        ),
    };
    output::answer(&settings)?;
    output::note(&format!("add these settings to {file}"));
    Ok(())
}

fn codex(program: &str, args: &[String], variables: &[&str]) -> String {
    let (program, args) = (toml_edit::Value::from(program), Array::from_iter(args));
    let variables = variables.iter().copied().collect::<Array>();
    format!(
        "\n[mcp_servers.skills]\n\
         command = {program}\n\
         args = {args}\n\
         env_vars = {variables}\n\
         # Shows the model the tools and the catalogue from the start.\n\
         omit_tools_from = [\"deferred\"]\n\
         # The server ends a call that takes too long, and says why.\n\
         tool_timeout_sec = 3600\n\
         # `codex exec` has nobody to ask, so it runs no script without this:\n\
         # default_tools_approval_mode = \"approve\""
    )
}

/// This process's command line without `--config`, made to work in any folder.
fn command_line() -> Result<Vec<String>> {
    let text =
        |word: OsString| word.into_string().map_err(|word| anyhow!("`{}` is not UTF-8", word.display()));
    let mut command = vec![text(env::current_exe()?.into())?];
    let mut words = env::args_os().skip(1).map(text);
    let mut after_flags = Vec::new();
    while let Some(word) = words.next().transpose()? {
        match word.split('=').next() {
            Some("--") => {
                after_flags = [Ok(word)].into_iter().chain(words.by_ref()).collect::<Result<_>>()?;
            }
            Some("--config" | "--directory") if word.contains('=') => {}
            Some("--config" | "--directory") => _ = words.next(),
            _ => command.push(word),
        }
    }
    command.extend(["--directory".to_owned(), text(env::current_dir()?.into())?]);
    command.extend(after_flags);
    Ok(command)
}
