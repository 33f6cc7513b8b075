//! A skill's tests on disk, which its set does not have.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use skills_format::{CheckedSkill, DiskTree, Level, Options, Rule, Severity, path};

use super::Recording;
use crate::tool::callback::off_thread;
use crate::wording::quoted;
use crate::{Session, Skill, SkillSet};

const RECORDINGS: &str = "evals/recordings";

/// The path of a file from the skill's folder, by the name that it is uploaded under.
pub type Uploads = BTreeMap<String, String>;

/// A skill, and the folder in which its tests are.
#[derive(Debug, Clone)]
pub struct Evals {
    /// As the set has it.
    pub skill: Skill,
    folder: PathBuf,
    /// The files that the loader found there. No other is read, so a test cannot name one of the user's.
    files: Vec<String>,
}

#[expect(clippy::missing_errors_doc, reason = "not public API")]
impl Evals {
    /// For each of the `checked` skills of `tree` that is in `set`.
    pub fn of(tree: &DiskTree, checked: &[CheckedSkill], set: &SkillSet) -> Vec<Self> {
        let of = |checked: &CheckedSkill| {
            let resources = checked.resources.iter().map(|resource| &resource.path);
            Some(Self {
                skill: set.find(&checked.fields.name)?.clone(),
                folder: tree.root().join(&checked.folder),
                files: resources.chain(&checked.evals).cloned().collect(),
            })
        };
        checked.iter().filter_map(of).collect()
    }

    /// For the skills of `set` that are at `root`.
    pub(super) fn find(root: &Path, set: &SkillSet) -> Result<Vec<Self>, String> {
        // The set was checked under the program's own levels, which are not known here.
        let errors = Rule::ALL.iter().filter(|rule| rule.default_level() == Level::Deny);
        let lowered = errors.filter(|&&rule| rule != Rule::SymlinkEscape);
        let levels = lowered.map(|rule| (Level::Warn, rule.to_string())).collect();
        let options = Options { levels, lenient: true, follow_skill_links: true, ..Options::default() };
        let tree = DiskTree::new(root);
        let report = skills_format::check(&tree, &options);
        let lacks_skills =
            report.skills.is_empty() || report.rejected.iter().any(|name| set.find(name).is_some());
        match report.diagnostics.iter().find(|found| found.severity() == Severity::Error) {
            Some(error) if lacks_skills => Err(error.to_string()),
            _ => Ok(Self::of(&tree, &report.skills, set)),
        }
    }

    /// The paths of its files, from its folder.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(String::as_str)
    }

    /// Where `file` of the skill is on disk.
    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    /// The text of one of its [`files`](Self::files), without a byte order mark.
    pub fn text(&self, file: &str) -> Result<String, String> {
        let text =
            fs::read_to_string(self.path(file)).map_err(|error| format!("cannot read the file: {error}"))?;
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    }

    /// Where the recording of the case `id` belongs, from the skill's folder.
    pub fn recording_file(id: &str) -> String {
        format!("{RECORDINGS}/{id}.json")
    }

    /// The ids of the cases that have a recording.
    pub fn recorded_cases(&self) -> impl Iterator<Item = &str> {
        self.files().filter_map(|file| path::below(RECORDINGS, file)?.strip_suffix(".json"))
    }

    /// Reads the recording of the case `id`.
    pub fn recording(&self, id: &str) -> Result<Recording, String> {
        Recording::parse(&self.text(&Self::recording_file(id))?)
    }

    /// Puts `uploads` in the workspace of `session`. Gives their paths there.
    pub async fn upload(&self, session: &Session, uploads: &Uploads) -> Result<Vec<String>, String> {
        let mut paths = Vec::new();
        for (name, file) in uploads {
            if !self.files.contains(file) {
                return Err(format!("the skill has no file {} to upload", quoted(file)));
            }
            let failure = |error| format!("cannot upload {}: {error}", quoted(file));
            let source = self.path(file);
            let bytes = off_thread(move || fs::read(source)).await.map_err(failure)?;
            paths.push(session.workspace().upload(name, bytes).await.map_err(failure)?);
        }
        Ok(paths)
    }
}
