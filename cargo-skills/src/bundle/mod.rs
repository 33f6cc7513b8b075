//! `cargo skills bundle`: a copy of this program that holds checked skills, and only serves them.

mod executable;
mod program;

use std::fs::File;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use skills_format::{CheckedSkill, DiskTree, Report, Scope};

pub(crate) use self::program::run_if_bundled;
use crate::output::{self, counted};
use crate::tree::TreeArgs;
use crate::{caveats, files};

/// Write one executable that holds the skills, and serves them as `serve` does
#[derive(Debug, Args)]
pub(crate) struct Bundle {
    #[command(flatten)]
    tree: TreeArgs,

    /// The file to write. Only an earlier bundle is replaced
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Bundle {
    pub(crate) fn run(self) -> Result<()> {
        let report = self.tree.check(Scope::Whole);
        caveats::refuse_errors(&report.diagnostics)?;
        let tree = DiskTree::new(&self.tree.root());
        if let Some(skill) = skill_around(&self.output, tree.root(), &report.skills) {
            bail!(
                "`{}` is in the skill `{}`, so the next bundle would hold this one; write it elsewhere",
                self.output.display(),
                skill.fields.name
            );
        }
        write_bundle(&self.output, &report, &tree)
            .with_context(|| format!("cannot write `{}`", self.output.display()))?;
        output::status(
            "Bundled",
            &format!("{} in {}", counted(report.skills.len(), "skill"), self.output.display()),
        );
        Ok(())
    }
}

/// The skill in whose folder `file` would be.
fn skill_around<'a>(file: &Path, root: &Path, skills: &'a [CheckedSkill]) -> Option<&'a CheckedSkill> {
    let folder =
        path::absolute(file).ok()?.ancestors().skip(1).find_map(|above| above.canonicalize().ok())?;
    let real_folder = |skill: &CheckedSkill| root.join(&skill.file).parent()?.canonicalize().ok();
    skills.iter().find(|skill| real_folder(skill).is_some_and(|own| folder.starts_with(own)))
}

/// Replaces nothing but an earlier bundle, which stays whole on a failure, and runs on if it is running.
fn write_bundle(path: &Path, report: &Report, tree: &DiskTree) -> Result<()> {
    let exists = path.symlink_metadata().is_ok();
    ensure!(!path.is_dir(), "it is a folder; name a file, as in `{}`", path.join("bundle").display());
    ensure!(
        !exists || executable::is_bundle(path),
        "it exists, and is not an intact bundle; remove it, or choose another name"
    );
    let program = executable::program()?;
    let write = |file: &mut File| executable::write(file, program, |to| report.write_pack(tree, to));
    if exists {
        return Ok(files::replace_with(path, write)?);
    }
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    Ok(files::create_with(path, write, true)?)
}
