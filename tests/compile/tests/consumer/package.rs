//! A package in a temporary folder that depends on `skills-runtime` and `skills-build`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

const TARGET: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/consumer");

pub(crate) struct Package {
    name: String,
    folder: TempDir,
}

impl Package {
    /// All share one target folder, so tests must not share a `name`.
    pub(crate) fn new(name: &str) -> Self {
        let package = Self { name: name.to_owned(), folder: tempfile::tempdir().unwrap() };
        let manifest = format!(
            "package = {{ name = '{name}', version = '1.0.0', edition = '2024' }}
            dependencies.skills-runtime = {{ path = '{}', version = '0', features = ['load'] }}
            build-dependencies.skills-build = {{ path = '{}', version = '0' }}
            profile.dev = {{ debug = false, incremental = false }}
            [workspace]",
            workspace().join("skills-runtime").display(),
            workspace().join("skills-build").display(),
        );
        package.write("Cargo.toml", manifest);
        fs::copy(workspace().join("Cargo.lock"), package.join("Cargo.lock")).unwrap();
        package
    }

    pub(crate) fn join(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Writes a skill that is named after its `folder`.
    pub(crate) fn write_skill(&self, folder: &str, body: &str) {
        let name = folder.rsplit('/').next().unwrap();
        self.write(&format!("{folder}/SKILL.md"), format!("---\nname: {name}\ndescription: x\n---\n{body}"));
    }

    /// Writes a build script that packs `trees`.
    pub(crate) fn pack<'a>(&self, trees: impl IntoIterator<Item = &'a str>) {
        let calls: Vec<_> = trees.into_iter().map(|tree| format!("skills_build::pack({tree:?});")).collect();
        self.write("build.rs", format!("fn main() {{ {} }}", calls.concat()));
    }

    pub(crate) fn cargo(&self, arguments: &[&str]) -> Output {
        Command::new(env!("CARGO"))
            .args(arguments)
            .arg("--quiet")
            .envs([("CARGO_NET_OFFLINE", "true"), ("CARGO_TARGET_DIR", TARGET)])
            .env_remove("RUSTFLAGS")
            .current_dir(&self.folder)
            .output()
            .unwrap()
    }

    /// What the program prints, and what Cargo does.
    #[track_caller]
    pub(crate) fn run(&self) -> (String, String) {
        let Output { status, stdout, stderr } = self.cargo(&["run"]);
        let messages = String::from_utf8(stderr).unwrap();
        assert!(status.success(), "{messages}");
        (String::from_utf8(stdout).unwrap(), messages)
    }

    /// What Cargo prints for a build that must fail.
    #[track_caller]
    pub(crate) fn errors(&self) -> String {
        let Output { status, stderr, .. } = self.cargo(&["build"]);
        assert!(!status.success());
        String::from_utf8(stderr).unwrap()
    }

    /// The program that was built last.
    pub(crate) fn program(&self) -> PathBuf {
        Path::new(TARGET).join("debug").join(&self.name)
    }

    /// The packs and the `SKILL.md` files that the compiler read for that program, by Cargo's record.
    pub(crate) fn included_files(&self) -> Vec<PathBuf> {
        let record = fs::read_to_string(self.program().with_extension("d")).unwrap();
        let is_included =
            |file: &PathBuf| file.ends_with("SKILL.md") || file.extension().is_some_and(|e| e == "pack");
        record.split_whitespace().map(PathBuf::from).filter(is_included).collect()
    }

    /// The extension of each of those files, sorted.
    pub(crate) fn included(&self) -> Vec<String> {
        let extension = |file: &PathBuf| file.extension().unwrap().display().to_string();
        let mut extensions: Vec<_> = self.included_files().iter().map(extension).collect();
        extensions.sort();
        extensions
    }
}

pub(crate) fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}
