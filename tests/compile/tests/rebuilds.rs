//! A consumer outside the workspace, built by Cargo.

use std::fs;
use std::path::Path;
use std::process::Command;

const MAIN: &str = r#"fn main() {
    for skill in &skills_runtime::skills!("skills") {
        print!("{}={};", skill.name(), skill.instructions());
    }
}"#;

fn write(root: &Path, path: &str, text: &str) {
    let path = root.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// What the program prints, and what Cargo does.
fn run(root: &Path) -> (String, String) {
    let output = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--offline", "--target-dir"])
        .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("consumer"))
        .env_remove("RUSTFLAGS")
        .current_dir(root)
        .output()
        .unwrap();
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn edits_are_noticed_and_a_build_script_adds_new_files() {
    let folder = tempfile::tempdir().unwrap();
    let (root, workspace) = (folder.path(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
    let runtime = workspace.join("skills-runtime");
    let package = "[package]\nname = 'consumer'\nedition = '2024'\n[workspace]\n[dependencies]";
    write(root, "Cargo.toml", &format!("{package}\nskills-runtime.path = '{}'", runtime.display()));
    fs::copy(workspace.join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    write(root, "src/main.rs", MAIN);
    let skill = |name: &str, body: &str| {
        write(
            root,
            &format!("skills/{name}/SKILL.md"),
            &format!("---\nname: {name}\ndescription: x\n---\n{body}"),
        );
    };

    skill("a", "first");
    let (printed, messages) = run(root);
    assert_eq!(printed, "a=first;", "{messages}");
    assert!(messages.starts_with("warning") && messages.contains("[untracked-directory]"), "{messages}");

    skill("a", "the second");
    assert_eq!(run(root).0, "a=the second;");

    write(root, "build.rs", r#"fn main() { println!("cargo::rerun-if-changed=skills"); }"#);
    assert_eq!(run(root).1, "");
    skill("b", "added");
    assert_eq!(run(root).0, "a=the second;b=added;");
}
