//! A folder to write skills in, and a source that logs what it is asked.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, mem};

use skills_runtime::{Diagnostic, Frontmatter, Skill, SkillSet, Source, SourceError, async_trait};
use tempfile::TempDir;

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn root(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn join(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    /// Writes a skill that is named after its folder.
    pub(crate) fn skill(&self, folder: &str, body: &str) -> &Self {
        self.write(&format!("{folder}/SKILL.md"), document(folder.rsplit('/').next().unwrap(), "", body))
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.join(path)).unwrap()
    }

    pub(crate) fn remove(&self, folder: &str) {
        fs::remove_dir_all(self.join(folder)).unwrap();
    }
}

pub(crate) fn document(name: &str, fields: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: About {name}.\n{fields}---\n{body}\n")
}

pub(crate) fn rules(diagnostics: &[Diagnostic]) -> Vec<&'static str> {
    diagnostics.iter().map(|diagnostic| diagnostic.rule().name()).collect()
}

/// Each skill as `name=instructions`.
pub(crate) fn summary(skills: &SkillSet) -> String {
    let skills: Vec<_> = skills.iter().map(|s| format!("{}={}", s.name(), s.instructions())).collect();
    skills.join(" ")
}

pub(crate) async fn listed(source: &dyn Source) -> Vec<String> {
    source.list_frontmatters().await.unwrap().iter().map(|listed| listed.name().to_owned()).collect()
}

/// A source with only the required methods, as a user would write one. It is down while it has no set.
#[derive(Clone, Default)]
pub(crate) struct Registry {
    skills: Arc<Mutex<Option<SkillSet>>>,
    log: Arc<Mutex<Vec<String>>>,
}

impl Registry {
    pub(crate) fn of(skills: SkillSet) -> Self {
        Self { skills: Arc::new(Mutex::new(Some(skills))), ..Self::default() }
    }

    pub(crate) fn set(&self, skills: Option<SkillSet>) {
        *self.skills.lock().unwrap() = skills;
    }

    /// What it has been asked since this was last called: `list`, or a skill's name.
    pub(crate) fn asked(&self) -> Vec<String> {
        mem::take(&mut self.log.lock().unwrap())
    }

    fn answer(&self, question: &str) -> Result<SkillSet, SourceError> {
        self.log.lock().unwrap().push(question.to_owned());
        self.skills.lock().unwrap().clone().ok_or_else(|| SourceError::other("the registry is down"))
    }
}

#[async_trait]
impl Source for Registry {
    async fn list_frontmatters(&self) -> Result<Vec<Frontmatter>, SourceError> {
        self.answer("list")?.list_frontmatters().await
    }

    async fn load_skill(&self, name: &str) -> Result<Skill, SourceError> {
        let skills = self.answer(name)?;
        tokio::task::yield_now().await;
        skills.load_skill(name).await
    }
}

/// `==` compares files. This also compares all that was read from them.
#[track_caller]
pub(crate) fn assert_same(left: &SkillSet, right: &SkillSet) {
    let fields = |skill: &Skill| {
        let text = (skill.name(), skill.description(), skill.instructions());
        let optional = [skill.license(), skill.compatibility(), skill.version(), skill.author()];
        let lists: [Vec<_>; 2] = [skill.tags().collect(), skill.allowed_tools().collect()];
        let checklist: Vec<_> = skill.checklist().collect();
        let rest = (skill.governance(), skill.is_hidden());
        (format!("{text:?} {optional:?} {lists:?} {checklist:?} {rest:?}"), skill.frontmatter())
    };
    assert_eq!(left, right);
    for (left, right) in left.iter().zip(right) {
        assert_eq!(fields(left), fields(right));
    }
}
