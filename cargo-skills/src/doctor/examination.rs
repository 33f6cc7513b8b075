//! Everything that one skill needs and does not have.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use skills_format::interpreter::{TYPESCRIPT, extension};
use skills_format::needs::is_host_granted;
use skills_format::path;
use skills_runtime::__private::{Environments, synced};
use skills_runtime::{Skill, SkillSet};

use super::probe::Probe;
use crate::needs::{self, Survey, programs};

const SYNC: &str = "cargo skills sync";

pub(super) struct Lack {
    pub(super) problem: String,
    /// A command if there is one, and else advice.
    pub(super) cure: String,
}

pub(super) struct Examination<'a> {
    pub(super) skill: &'a Skill,
    pub(super) set: &'a SkillSet,
    pub(super) probe: Probe<'a>,
    /// Those that the user has set, by extension.
    pub(super) interpreters: &'a [(String, PathBuf)],
}

impl Examination<'_> {
    pub(super) async fn lacks(&self, survey: Result<Survey>) -> Result<Vec<Lack>> {
        let mut lacks = self.missing_interpreters().await?;
        match survey {
            Ok(survey) if lacks.is_empty() => {
                lacks.extend(self.missing_packages(&survey).await?);
                lacks.extend(self.missing_programs(&survey.programs).await);
            }
            Err(error) if lacks.is_empty() => {
                lacks.push(lack("its scripts cannot be read", error.to_string()));
            }
            // Little else can be told until the interpreters are there.
            _ => lacks.extend(self.missing_programs(&BTreeSet::new()).await),
        }
        lacks.extend(self.missing_grants());
        let absent = self.skill.requires().skills.iter().filter(|name| self.set.find(name).is_none());
        lacks.extend(
            absent.map(|name| {
                lack(format!("missing the skill `{name}`"), "add it, as with `cargo skills add`")
            }),
        );
        Ok(lacks)
    }

    fn is_configured(&self, wanted: &str) -> bool {
        self.interpreters.iter().any(|(extension, _)| extension == wanted)
    }

    /// The interpreters that are missing, each with the first script that needs it.
    async fn missing_interpreters(&self) -> Result<Vec<Lack>> {
        let mut needed = BTreeMap::new();
        for (file, own) in
            needs::scripts(self.skill).filter(|(file, _)| !self.is_configured(&extension(file.path())))
        {
            let own = if synced(self.skill).is_some() { own.when_synced() } else { own };
            needed.entry(own.programs).or_insert(file.path());
        }
        let mut lacks = Vec::new();
        for (names, script) in needed {
            let owned: Vec<String> = names.iter().map(|&name| name.to_owned()).collect();
            if names == TYPESCRIPT {
                if !self.probe.runs_typescript().await? {
                    let cure =
                        "install Node 22.18 or later, or `bun`; or add `tsx` to `npm` in the skill's table";
                    lacks.push(lack(format!("nothing here runs TypeScript, for {script}"), cure));
                }
            } else if self.probe.find(&owned).await.is_none() {
                let name = path::file_name(names[0]);
                lacks.push(lack(format!("missing the interpreter `{name}`, for {script}"), cure_for(name)));
            }
        }
        Ok(lacks)
    }

    async fn missing_packages(&self, survey: &Survey) -> Result<Vec<Lack>> {
        let (declared, has_own_python) = (&survey.declared, self.is_configured("py"));
        let mut locked = synced(self.skill).cloned();
        if let Some(locked) = locked.as_mut().filter(|_| has_own_python) {
            locked.requires_python = None;
        }
        let installed =
            locked.as_ref().map(|locked| Environments::in_cache().installed(locked)).unwrap_or_default();
        let python = declared.python.iter().filter(|_| !has_own_python);
        let listed: Vec<String> = python.chain(declared.npm.keys()).cloned().collect();
        let state = match &locked {
            None if !listed.is_empty() => {
                Some(format!("its packages are not locked: {}", crate::output::some_of(&listed)))
            }
            Some(locked) if locked.declarations != declared.hashes() => {
                Some("its packages have changed since they were locked".into())
            }
            _ => installed.is_partial.then(|| "its locked packages are not installed".into()),
        };
        if let Some(problem) = state {
            return Ok(vec![lack(problem, SYNC)]);
        }

        let cure = |list| match locked {
            _ if has_own_python && list == "python" => "install its package for that interpreter".to_owned(),
            None => SYNC.to_owned(),
            Some(_) => {
                format!(
                    "name its package, or other versions, under `{list}` in `[skills.{}]`, then: {SYNC}",
                    self.skill.name()
                )
            }
        };
        let mut lacks = Vec::new();
        let scripts = needs::texts(needs::python_scripts(self.skill));
        if !scripts.is_empty() {
            let imports: Vec<_> = survey.python.iter().filter(|import| !import.is_optional).collect();
            for problem in self.probe.python(json!(imports), json!(scripts)).await? {
                let is_import = problem.contains("cannot import");
                lacks.push(lack(
                    problem,
                    if is_import { cure("python") } else { "mend it, or use a newer Python".into() },
                ));
            }
        }
        let mut seen = BTreeSet::new();
        for import in survey.npm.iter().filter(|import| !import.is_optional && seen.insert(&import.root)) {
            if !installed.node_modules.as_ref().is_some_and(|modules| modules.join(&import.root).exists()) {
                lacks.push(lack(format!("{} cannot import `{}`", import.file, import.root), cure("npm")));
            }
        }
        // The probe has parsed the Python scripts, with the Python that will run them.
        for (file, cause) in survey.unparsed.iter().filter(|(file, _)| !scripts.contains_key(file.as_str())) {
            lacks.push(lack(
                format!("the imports of {file} cannot be read: {cause}"),
                "mend it, or use a newer Node",
            ));
        }
        Ok(lacks)
    }

    /// The programs that are missing, of those that the skill requires and those that its scripts seem to have `called`.
    ///
    /// Once `sync` has proposed a program, the skill's table decides, so the user can strike a wrong guess.
    async fn missing_programs(&self, called: &BTreeSet<&str>) -> Vec<Lack> {
        let (requires, proposed) =
            (self.skill.requires(), synced(self.skill).map_or(&[][..], |it| &it.proposed));
        let unproposed = called.iter().filter(|name| !proposed.contains(&format!("programs:{name}")));
        let singles = unproposed.map(|&name| name.to_owned()).chain(requires.programs.iter().cloned());
        let mut wanted: BTreeSet<Vec<String>> = singles.map(|name| vec![name]).collect();
        wanted.insert(requires.any_program.clone());
        let mut lacks = Vec::new();
        for names in wanted.iter().filter(|names| !names.is_empty()) {
            if self.probe.find(names).await.is_none() {
                lacks.push(lack(
                    format!("missing the program `{}`", names.join("` or `")),
                    cure_for(&names[0]),
                ));
            }
        }
        lacks
    }

    fn missing_grants(&self) -> Vec<Lack> {
        let (requires, mut lacks) = (self.skill.requires(), Vec::new());
        let cure = |key| {
            format!("to grant it, add it to `{key}` under `[skills.{}]` in skills.toml", self.skill.name())
        };
        let granted: Vec<String> = self.skill.granted_hosts().map(str::to_owned).collect();
        for host in requires.hosts.iter().filter(|host| !is_host_granted(host, &granted)) {
            lacks.push(lack(format!("the host `{host}` is not granted"), cure("hosts")));
        }
        for (host, script) in programs::registries(self.skill) {
            if !is_host_granted(host, &granted) {
                lacks.push(lack(
                    format!("{script} installs from `{host}`, which is not granted"),
                    cure("hosts"),
                ));
            }
        }
        let secrets: Vec<&str> = self.skill.granted_secrets().map(|(name, _)| name).collect();
        for name in requires.env.iter().filter(|name| !secrets.contains(&name.as_str())) {
            lacks.push(lack(format!("the variable `{name}` is not granted"), cure("secrets")));
        }
        for name in secrets.iter().filter(|name| env::var_os(name).is_none()) {
            lacks.push(lack(
                format!("the secret `{name}` has no value here"),
                format!("set {name} where the server runs"),
            ));
        }
        lacks
    }
}

fn lack(problem: impl Into<String>, cure: impl Into<String>) -> Lack {
    Lack { problem: problem.into(), cure: cure.into() }
}

/// For a program that scripts cannot find, though it may be on this machine.
fn cure_for(program: &str) -> String {
    match which::which(program) {
        Ok(hidden) => {
            format!("the sandbox hides `{}`; pass `--allow-read` for its installation", hidden.display())
        }
        Err(_) => programs::cure(program),
    }
}
