//! What the compiler says of a tree is what a program is told when it loads the same one.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use skills_runtime::serde_json::{self, Value};

const LOADED: &str = r#"fn main() {
    let error = skills_runtime::SkillSet::from_directory(TREE).unwrap_err();
    let texts: Vec<_> = error.diagnostics().iter().map(ToString::to_string).collect();
    print!("{}", skills_runtime::serde_json::json!(texts));
}"#;

const EMBEDDED: &str = r#"fn main() {
    let _ = skills_runtime::skills!(TREE, allow = ["untracked-directory"]);
}"#;

/// Runs Cargo on a program that has the feature `load`, which the trybuild cases need not wait for.
fn cargo(root: &Path, main: &str, arguments: &[&str]) -> Output {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let runtime =
        format!("{{ path = '{}', features = ['load'] }}", workspace.join("skills-runtime").display());
    let package = "[package]\nname = 'parity'\nedition = '2024'\n[workspace]\n[dependencies]";
    let tree = format!("r#\"{}\"#", workspace.join("tests/trees/flawed").display());
    fs::create_dir_all(root.join("src")).unwrap();
    fs::write(root.join("Cargo.toml"), format!("{package}\nskills-runtime = {runtime}")).unwrap();
    fs::write(root.join("src/main.rs"), main.replace("TREE", &tree)).unwrap();
    fs::copy(workspace.join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    Command::new(env!("CARGO"))
        .args(arguments)
        .args(["--quiet", "--offline", "--target-dir"])
        .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("consumer"))
        .env_remove("RUSTFLAGS")
        .current_dir(root)
        .output()
        .unwrap()
}

/// A diagnostic of the macro, less the words that the compiler puts before a warning.
fn diagnostic(line: &str) -> Option<String> {
    let message = &line.parse::<Value>().unwrap()["message"];
    let text = message["message"].as_str()?;
    Some(format!("{}: {}", message["level"].as_str()?, &text[text.find('[')?..]))
}

#[test]
fn the_macro_and_the_loader_give_the_same_diagnostics() {
    let folder = tempfile::tempdir().unwrap();
    let run = cargo(folder.path(), LOADED, &["run"]);
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    let mut loaded: Vec<String> = serde_json::from_slice(&run.stdout).unwrap();

    let build = cargo(folder.path(), EMBEDDED, &["build", "--message-format=json"]);
    let mut compiled: Vec<_> =
        str::from_utf8(&build.stdout).unwrap().lines().filter_map(diagnostic).collect();

    // The compiler gives errors before warnings.
    loaded.sort();
    compiled.sort();
    assert_eq!(compiled, loaded);
    assert_eq!(loaded.len(), 8);
}
