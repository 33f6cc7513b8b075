//! `cargo skills bundle`: a copy of this program that holds checked skills, and only serves them.

mod executable;
mod program;

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use skills_format::{DiskTree, Scope};

pub(crate) use self::program::run_if_bundled;
use crate::Outcome;
use crate::output::{self, counted};
use crate::tree::TreeArgs;

/// Write one executable that holds the skills, and serves them as `serve` does
#[derive(Debug, Args)]
pub(crate) struct Bundle {
    #[command(flatten)]
    tree: TreeArgs,

    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Bundle {
    pub(crate) fn run(self) -> Result<Outcome> {
        let report = self.tree.check(Scope::Whole);
        report.diagnostics.iter().for_each(output::diagnostic);
        if report.has_errors() {
            return Ok(Outcome::Errors);
        }
        let pack = report.pack(&DiskTree::new(self.tree.root()))?;
        let program =
            env::current_exe().and_then(std::fs::read).context("cannot read this program to copy it")?;
        let bundle = executable::with_pack(program, &pack)?;
        write_executable(&self.output, &bundle)
            .with_context(|| format!("cannot write `{}`", self.output.display()))?;
        output::status(
            "Bundled",
            &format!("{} in {}", counted(report.skills.len(), "skill"), self.output.display()),
        );
        Ok(Outcome::Success)
    }
}

/// Renames it into place, so that a failure leaves an earlier bundle whole, and one that is running runs on.
fn write_executable(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o777));
    let folder = path.parent().unwrap_or(Path::new(""));
    std::fs::create_dir_all(folder)?;
    let mut file = builder.tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}
