//! What this program does when it is a bundle.

use std::ffi::OsString;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use clap::{CommandFactory, FromArgMatches, Parser};
use skills_format::pack::{self, Pack};
use skills_runtime::__private::{self, Contents, Embedded};
use skills_runtime::SkillSet;

use super::executable;
use crate::serve::ServerArgs;
use crate::{output, table};

/// Serve the skills in this file to MCP clients, on stdio or over HTTP
#[derive(Debug, Parser)]
struct Bundled {
    /// List the skills, and serve nothing
    #[arg(long)]
    list: bool,

    #[command(flatten)]
    server: ServerArgs,
}

/// `None` if this program is no bundle.
pub(crate) fn run_if_bundled(arguments: &[OsString]) -> Option<Result<()>> {
    let found = executable::own_pack()?;
    let found = found.context(
        "this bundle is damaged; copy it again, or remove it and make it anew with `cargo skills bundle`",
    );
    Some(found.and_then(|(pack, checksum)| run(&skills_of(pack)?, checksum, arguments)))
}

/// The set that the macro would make of `pack`. A program has only one.
fn skills_of(pack: Vec<u8>) -> Result<SkillSet> {
    static PARTS: OnceLock<(&[u8], [&[u8]; 1])> = OnceLock::new();
    static EMBEDDED: Embedded = Embedded::new(|| Pack::with_files(PARTS.wait().0, &[], &PARTS.wait().1), &[]);
    static CONTENTS: Contents = __private::contents(&EMBEDDED);

    let (main, resources) = pack::split(pack.leak()).context("this bundle holds no skills")?;
    PARTS.get_or_init(|| (main, [resources]));
    Ok(__private::set(&CONTENTS))
}

fn run(set: &SkillSet, checksum: u32, arguments: &[OsString]) -> Result<()> {
    // The name is not stored, so that the same skills give the same bytes whatever the file is called.
    let name =
        arguments.first().and_then(|program| Path::new(program).file_stem()?.to_str()).unwrap_or("skills");
    let version = format!("{} (skills {checksum:08x})", env!("CARGO_PKG_VERSION"));
    let command = Bundled::command().name(&*name.to_owned().leak()).version(&*version.leak());
    let bundled = Bundled::from_arg_matches(&command.get_matches_from(arguments))?;
    if bundled.list {
        return output::answer(&table::of_skills(set));
    }
    bundled.server.enter_directory()?;
    bundled.server.serve(bundled.server.bind(set)?, name)
}
