//! `cargo skills new`.

mod build_script;
mod manifest;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use skills_format::manifest::{MANIFEST_FILE, Manifest, Source};
use skills_format::path::{self, EVALS_FOLDER, OWN_FOLDER, SKILL_FILE};
use skills_format::{DiskTree, Options, Scope, name};
use skills_runtime::Skill;

use self::build_script::BuildScript;
use crate::{files, output, tree};

const DESCRIPTION: &str = "Say what this skill does and when to use it. A model chooses by this text alone.";
const INSTRUCTIONS: &str = "\
Write the steps that the model should follow.

Keep them short. Put detail in files under `references/` and programs under `scripts/`, and link to them here.";

const FIRST_CASE: &str = r#"{
  "skill_name": "NAME",
  "evals": [
    {
      "id": 1,
      "prompt": "Replace this with a request that needs the skill, in a user's words.",
      "files": [],
      "assertions": ["Replace this with one thing that is true of a good answer."]
    }
  ]
}
"#;

/// Create a skill that passes `check`, with a first case for `test`
#[derive(Debug, Args)]
pub(crate) struct New {
    /// Lowercase letters, digits and hyphens, such as `release-notes`
    name: String,

    /// The folder that will hold the skill's own
    #[arg(long = "in", value_name = "PATH", default_value = OWN_FOLDER)]
    root: PathBuf,

    /// What the skill does and when to use it
    #[arg(short, long, value_name = "TEXT", default_value = DESCRIPTION, hide_default_value = true)]
    description: String,

    /// Also give the crate a `build.rs` that packs the skills, so that rebuilds are quick and miss no file
    #[arg(long)]
    build_script: bool,
}

impl New {
    pub(crate) fn run(self) -> Result<()> {
        // Whatever can be refused is refused before anything is written.
        let skill = self.skill()?;
        self.ensure_room()?;
        let build_script = self.build_script.then(|| BuildScript::packing(&self.root)).transpose()?;

        // The skill comes last, since it is the one step that a second try would refuse to repeat.
        if let Some(build_script) = build_script {
            build_script.add()?;
        }
        let folder = self.root.join(&self.name);
        create(&folder.join(SKILL_FILE), skill.source())?;
        // A valid name has nothing that JSON escapes.
        create(&folder.join(EVALS_FOLDER).join("evals.json"), &FIRST_CASE.replace("NAME", &self.name))?;
        // To list the current folder would have Cargo watch all of it.
        let listed = if self.root.file_name().is_some() { &self.root } else { &folder };
        if let Some(source) = missing_source(&folder, listed) {
            output::warning(&format!(
                "no source in `{MANIFEST_FILE}` has this skill; add a `[sources.{}]` with `path = {:?}`",
                source.name,
                source.folder()
            ));
        }
        Ok(())
    }

    fn skill(&self) -> Result<Skill> {
        let name = &self.name;
        if let Some(flaw) = name::flaw(name) {
            let advice = match name::repaired(name) {
                _ if name.contains(std::path::is_separator) => "; give the folder with `--in`".to_owned(),
                Some(valid) => format!("; try `{valid}`"),
                None => String::new(),
            };
            bail!("the name `{name}` {flaw}{advice}");
        }
        Ok(Skill::builder(name, &self.description).instructions(INSTRUCTIONS).build()?)
    }

    /// Refuses a place where the skill would replace something, clash with another or not be found.
    fn ensure_room(&self) -> Result<()> {
        let folder = self.root.join(&self.name);
        ensure!(is_vacant(&folder), "`{}` already exists", folder.display());
        let root = self.root.display();
        // A tree may start below the working directory, so that counts only if it is the root.
        let above = self.root.ancestors().skip(1).filter(|folder| folder.file_name().is_some());
        if let Some(skill) = above.chain([&*self.root]).find(|folder| folder.join(SKILL_FILE).exists()) {
            bail!("`{}` is a skill, and cannot hold another", skill.display());
        }

        let options = Options { scope: Scope::Documents, follow_skill_links: true, ..Options::default() };
        let report = skills_format::check(&DiskTree::new(&self.root), &options);
        let mut names = report.skills.iter().map(|skill| &skill.fields.name).chain(&report.rejected);
        let is_taken = names.any(|taken| name::normalized(taken) == name::normalized(&self.name));
        ensure!(!is_taken, "`{root}` already has a skill named `{}`", self.name);
        Ok(())
    }
}

/// The source for the folder `listed` that the nearest manifest needs, if `skill` is in none of its sources.
fn missing_source(skill: &Path, listed: &Path) -> Option<Source> {
    let project = Path::new(".").join(tree::way_to_manifest()?).canonicalize().ok()?;
    let manifest =
        Manifest::parse(MANIFEST_FILE, &fs::read_to_string(project.join(MANIFEST_FILE)).ok()?).ok()?;
    let (skill, listed) = (skill.canonicalize().ok()?, listed.canonicalize().ok()?);
    let mut roots =
        manifest.sources.iter().filter_map(|source| project.join(source.folder()).canonicalize().ok());
    (!roots.any(|root| skill.starts_with(root)))
        .then(|| Source::own(path::relative(&project, &listed), &manifest.sources))
}

/// Whether there is nothing at `folder`, or only what an earlier try left when it was killed.
fn is_vacant(folder: &Path) -> bool {
    let Ok(found) = folder.symlink_metadata() else { return true };
    let has_only_drafts = |mut entries: fs::ReadDir| {
        entries.all(|entry| entry.is_ok_and(|entry| files::is_draft(&entry.path())))
    };
    found.is_dir() && fs::read_dir(folder).is_ok_and(has_only_drafts)
}

/// Writes a file that must not exist yet, and the folders that lead to it. A failure leaves none of them.
fn create(file: &Path, text: &str) -> Result<()> {
    let new_folders: Vec<&Path> = file.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
    let created = file
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| files::create(file, text.as_bytes(), false));
    if created.is_err() {
        for folder in new_folders {
            let _ = fs::remove_dir(folder);
        }
    }
    created.with_context(|| format!("cannot create `{}`", file.display()))?;
    output::status("Created", &file.to_string_lossy());
    Ok(())
}
