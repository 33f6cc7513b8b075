//! The seeded trees that every measure runs on.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::prose::Prose;
use crate::{places, process};

const SKILL_FILE_BYTES: usize = 8_000;

/// A folder of skills. The skill with a given number is the same in every tree and on every machine.
pub(crate) struct Tree {
    pub(crate) root: PathBuf,
    pub(crate) skills: usize,
    /// In all its files.
    pub(crate) bytes: usize,
}

impl Tree {
    /// Writes the tree afresh.
    pub(crate) fn of(skills: usize) -> Result<Self> {
        let mut tree = Self { root: places::scratch(&format!("trees/{skills}/skills")), skills, bytes: 0 };
        places::clear(&tree.root)?;
        for number in 0..skills {
            for (path, content) in files(number) {
                tree.bytes += content.len();
                places::write(&tree.root.join(name(number)).join(path), content)?;
            }
        }
        // Git tracks the files, as it does a user's, since the macro asks it about them.
        for arguments in [&["init", "--quiet", ".."][..], &["add", "--intent-to-add", "."]] {
            process::run(Command::new("git").args(arguments).current_dir(&tree.root))?;
        }
        Ok(tree)
    }

    /// Skills whose files are this repository's manual and source. Seeded words compress better than real ones.
    pub(crate) fn of_real_text() -> Result<Self> {
        let mut tree = Self { root: places::scratch("trees/real"), skills: 0, bytes: 0 };
        places::clear(&tree.root)?;
        // The rules' own files hold examples of what a skill may not.
        let patterns = ["ls-files", "*.md", "*.rs", ":!*rules*", ":!*tests/*"];
        let listed =
            process::run(Command::new("git").args(patterns).current_dir(places::repository()))?.stdout;
        for files in listed.lines().collect::<Vec<_>>().chunks(4) {
            let (name, listed) = (name(tree.skills), files.join(", "));
            let folder = tree.root.join(&name);
            places::write(
                &folder.join("SKILL.md"),
                format!("---\nname: {name}\ndescription: {listed}\n---\n"),
            )?;
            for (number, file) in files.iter().enumerate() {
                let copy = folder.join(format!("{number}.txt"));
                tree.bytes += usize::try_from(fs::copy(places::repository().join(file), copy)?)?;
            }
            tree.skills += 1;
        }
        Ok(tree)
    }

    /// The name of the skill that the measures load and edit.
    pub(crate) fn middle(&self) -> String {
        name(self.skills / 2)
    }

    /// Rewrites the description and the instructions of one skill, differently for each `revision`.
    pub(crate) fn edit(&self, revision: usize) -> Result<()> {
        let text = skill_file(&self.middle(), &mut Prose::seeded(self.skills + revision));
        Ok(places::write(&self.root.join(self.middle()).join("SKILL.md"), text)?)
    }
}

pub(crate) fn name(number: usize) -> String {
    format!("skill-{number:05}")
}

fn files(number: usize) -> [(&'static str, Vec<u8>); 5] {
    let mut prose = Prose::seeded(number);
    [
        ("SKILL.md", skill_file(&name(number), &mut prose).into()),
        ("references/guide.md", prose.markdown("# Guide\n", 12_000).into()),
        ("references/api.md", prose.markdown("# API\n", 8_000).into()),
        ("scripts/run.py", prose.script(4_000).into()),
        ("assets/logo.png", prose.noise(5_000)),
    ]
}

/// It keeps to the specification's fields, so that every peer accepts it.
fn skill_file(name: &str, prose: &mut Prose) -> String {
    let start = format!(
        "---\nname: {name}\ndescription: {}. Use when {}.\nlicense: Apache-2.0\n\
         metadata:\n  author: {}\n  version: \"1.0\"\n---\n\n# {name}\n\n![Logo](assets/logo.png)\n\n\
         Read [the guide](references/guide.md) and [the API](references/api.md#calls), then run\n\
         [the script](scripts/run.py). There is more [online](https://example.com/{name}).\n",
        prose.words(25),
        prose.words(15),
        prose.words(1),
    );
    prose.markdown(&start, SKILL_FILE_BYTES)
}

#[cfg(test)]
mod tests {
    use skills_runtime::{Loader, Resource};

    use super::*;

    #[test]
    fn a_skill_has_the_stated_size_and_no_diagnostic() {
        for number in 0..20 {
            assert_eq!(files(number), files(number));
            assert_eq!(files(number).iter().map(|(_, content)| content.len()).sum::<usize>(), 37_000);
            let files = files(number).map(|(path, content)| Resource::new(path, content));
            let (set, warnings) = Loader::new().load_files(&name(number), &files).unwrap();
            assert_eq!((set.len(), warnings), (1, Vec::new()));
        }
    }
}
