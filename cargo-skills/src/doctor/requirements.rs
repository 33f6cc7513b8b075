//! Reads the Python packages that a skill declares, in `requirements.txt` and in scripts' PEP 723 blocks.

use std::collections::BTreeSet;

use skills_format::interpreter::{BYTE_ORDER_MARK, extension};
use skills_format::path;
use skills_runtime::{Resource, Skill};
use toml_edit::DocumentMut;

#[derive(Default)]
pub(super) struct Requirements {
    /// As they are written, such as `pillow>=10`.
    pub(super) packages: BTreeSet<String>,
    /// Why some declarations could not be checked.
    pub(super) unread: Vec<String>,
}

impl Requirements {
    pub(super) fn of(skill: &Skill) -> Self {
        let mut found = Self::default();
        let is_list = |path: &&str| path::file_name(path) == "requirements.txt";
        let mut lists: Vec<String> =
            skill.resources().map(Resource::path).filter(is_list).map(str::to_owned).collect();
        let mut seen = BTreeSet::new();
        while let Some(list) = lists.pop() {
            if seen.insert(list.clone()) {
                lists.extend(found.add_list(skill, &list));
            }
        }
        for file in skill.resources().filter(|file| file.is_executable() || extension(file.path()) == "py") {
            found.add_inline(file);
        }
        found
    }

    /// Gives the further lists that this one includes.
    fn add_list(&mut self, skill: &Skill, list: &str) -> Vec<String> {
        let Some(text) = skill.resource(list).and_then(Resource::text) else {
            self.unread.push(format!("{list} is missing or is not UTF-8, so its packages are not checked"));
            return Vec::new();
        };
        let text = text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n").replace("\\\n", " ");
        let mut included = Vec::new();
        for line in text.lines() {
            let words: Vec<&str> =
                line.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
            match words[..] {
                ["-r" | "--requirement", other] => included.extend(path::resolve(path::parent(list), other)),
                [option, ..] if option.starts_with('-') && !["-e", "--editable"].contains(&option) => {}
                [] => {}
                // Options such as `--hash` may follow.
                _ => self.add(list, words.join(" ").split(" --").next().unwrap_or_default()),
            }
        }
        included
    }

    fn add_inline(&mut self, script: &Resource) {
        let text = script.text().unwrap_or_default().trim_start_matches(BYTE_ORDER_MARK);
        let block = text.lines().map(str::trim_end).skip_while(|&line| line != "# /// script").skip(1);
        let lines: Vec<&str> =
            block.take_while(|&line| line != "# ///").map_while(|line| line.strip_prefix('#')).collect();
        match lines.join("\n").parse::<DocumentMut>() {
            Ok(metadata) => {
                let dependencies = metadata.get("dependencies").and_then(|item| item.as_array());
                for dependency in dependencies.into_iter().flatten().filter_map(|item| item.as_str()) {
                    self.add(script.path(), dependency.trim());
                }
            }
            Err(error) => {
                self.unread.push(format!(
                    "the `script` block of {} is not TOML: {}",
                    script.path(),
                    error.message()
                ));
            }
        }
    }

    /// Only what starts with a package's name is taken, so none can be mistaken for an option of `pip`.
    fn add(&mut self, file: &str, requirement: &str) {
        let rest = requirement.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "._-".contains(c));
        if requirement.starts_with(|c: char| c.is_ascii_alphanumeric())
            && rest.trim_start().chars().next().is_none_or(|c| "[(<>=!~;@".contains(c))
        {
            self.packages.insert(requirement.to_owned());
        } else {
            self.unread
                .push(format!("`{requirement}` in {file} does not name a package, so it is not checked"));
        }
    }
}
