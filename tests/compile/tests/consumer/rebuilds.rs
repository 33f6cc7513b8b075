//! What a second build changes, and what it does not.

use crate::package::Package;

const MAIN: &str = r#"fn main() {
    for skill in &skills_runtime::skills!("skills") {
        print!("{}={};", skill.name(), skill.instructions());
    }
}"#;

#[test]
fn edits_are_noticed_and_a_build_script_adds_new_files() {
    let package = Package::new("consumer");
    package.write("src/main.rs", MAIN);

    package.write_skill("skills/a", "first");
    let (printed, messages) = package.run();
    assert_eq!(printed, "a=first;", "{messages}");
    assert!(messages.starts_with("warning") && messages.contains("[untracked-directory]"), "{messages}");

    package.write_skill("skills/a", "the second");
    assert_eq!(package.run().0, "a=the second;");

    package.write("build.rs", r#"fn main() { println!("cargo::rerun-if-changed=skills"); }"#);
    assert_eq!(package.run().1, "");
    package.write_skill("skills/b", "added");
    assert_eq!(package.run().0, "a=the second;b=added;");
}

#[test]
fn what_git_ignores_is_never_out_of_date() {
    for is_packed in [false, true] {
        let package = Package::new("ignoring");
        let git = |arguments: &[&str]| {
            let mut git = std::process::Command::new("git");
            git.env_remove("GIT_DIR")
                .env_remove("GIT_INDEX_FILE")
                .args(arguments)
                .current_dir(package.join(""));
            assert!(git.output().unwrap().status.success());
        };
        package.write("src/main.rs", MAIN);
        package.pack(is_packed.then_some("skills"));
        package.write_skill("skills/a", "first");
        package.write("skills/a/notes.log", "");
        package.write(".gitignore", "");
        git(&["init"]);
        assert_eq!(package.run().0, "a=first;");

        package.write(".gitignore", "*.log");
        assert!(package.errors().contains("[ignored-file]"));
        git(&["add", "--force", "skills"]);
        assert_eq!(package.run().0, "a=first;");
        assert_eq!(package.included() == ["pack"], is_packed);
    }
}

/// Other systems' linkers add a time or an id of their own.
#[cfg(target_os = "linux")]
#[test]
fn two_builds_in_different_folders_give_the_same_program() {
    let build = |is_packed: bool, order: Vec<u32>| {
        let package = Package::new("twice");
        package.write("src/main.rs", MAIN);
        if is_packed {
            package.pack(["skills"]);
        }
        for number in order {
            package.write_skill(&format!("skills/s{number}"), "Saved\r\non Windows");
            package.write(&format!("skills/s{}/{number}.txt", number % 3), format!("resource {number}."));
        }
        assert!(package.cargo(&["clean", "--package", "twice"]).status.success());
        assert!(package.run().0.starts_with("s0=Saved\non Windows;s1="));
        assert_eq!(package.included() == ["pack"], is_packed);

        let program = std::fs::read(package.program()).unwrap();
        let text = String::from_utf8_lossy(&program);
        assert!(text.contains("resource 39.") && !text.contains(package.join("").to_str().unwrap()));
        program
    };
    for is_packed in [false, true] {
        // There are enough skills for the loader to use threads, and a folder may list them as they were made.
        let (first, second) =
            (build(is_packed, (0..40).collect()), build(is_packed, (0..40).rev().collect()));
        assert!(first == second, "the programs differ");
    }
}
