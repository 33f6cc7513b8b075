//! A package in a temporary folder that depends on `skills-runtime`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

pub(crate) struct Package(TempDir);

impl Package {
    /// All share one target folder, so tests must not share a `name`.
    pub(crate) fn new(name: &str) -> Self {
        let package = Self(tempfile::tempdir().unwrap());
        let manifest = format!(
            "package = {{ name = '{name}', edition = '2024' }}
            dependencies.skills-runtime = {{ path = '{}', features = ['load'] }}
            profile.dev = {{ debug = false, incremental = false }}
            [workspace]",
            workspace().join("skills-runtime").display(),
        );
        package.write("Cargo.toml", manifest);
        fs::copy(workspace().join("Cargo.lock"), package.join("Cargo.lock")).unwrap();
        package
    }

    pub(crate) fn join(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub(crate) fn cargo(&self, arguments: &[&str]) -> Output {
        Command::new(env!("CARGO"))
            .args(arguments)
            .args(["--quiet", "--offline", "--target-dir"])
            .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("consumer"))
            .env_remove("RUSTFLAGS")
            .current_dir(&self.0)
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
}

pub(crate) fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}
