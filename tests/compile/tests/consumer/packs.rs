//! A pack is used where it can be, and is never stale.

use std::fs;
use std::path::Path;
use std::process::Command;

use skills_runtime::serde_json::{self, Value};

use crate::package::{Package, workspace};

/// A program that prints each skill of each call as `name=instructions+resource+resource;`.
fn program(calls: &[&str]) -> String {
    let sets: Vec<_> = calls.iter().map(|call| format!("skills_runtime::skills!({call})")).collect();
    format!(
        r#"fn main() {{
            for skill in [{}].iter().flatten() {{
                let paths: String = skill.resources().map(|file| format!("+{{}}", file.path())).collect();
                print!("{{}}={{}}{{paths}};", skill.name(), skill.instructions());
            }}
        }}"#,
        sets.join(", ")
    )
}

/// A package that packs and prints `skills`, which holds the skill `a`.
fn packed(name: &str) -> Package {
    let package = Package::new(name);
    package.pack(["skills"]);
    package.write("src/main.rs", program(&[r#""skills""#]));
    package.write_skill("skills/a", "first");
    package
}

#[test]
fn an_added_edited_renamed_or_deleted_file_is_noticed() {
    let package = packed("changes");
    let prints = |expected: &str| {
        assert_eq!(package.run(), (expected.to_owned(), String::new()));
        assert_eq!(package.included(), ["pack"]);
    };
    prints("a=first;");
    package.write_skill("skills/a", "other");
    prints("a=other;");
    package.write("skills/a/deep/x.txt", "");
    prints("a=other+deep/x.txt;");
    fs::rename(package.join("skills/a/deep/x.txt"), package.join("skills/a/deep/y.txt")).unwrap();
    prints("a=other+deep/y.txt;");
    fs::remove_file(package.join("skills/a/deep/y.txt")).unwrap();
    prints("a=other;");
    package.write_skill("skills/b", "added");
    prints("a=other;b=added;");
    fs::remove_dir_all(package.join("skills/a")).unwrap();
    prints("b=added;");

    package.write_skill("skills/b", "[broken](gone.md)");
    assert!(package.errors().contains("[broken-link]"));
    fs::remove_dir_all(package.join("skills")).unwrap();
    assert!(package.errors().contains("[no-skills]"));
    package.write_skill("skills/c", "back");
    prints("c=back;");
}

#[cfg(unix)]
#[test]
fn a_change_behind_a_skills_link_is_noticed() {
    let package = packed("linked");
    package.write_skill("store/b", "linked");
    std::os::unix::fs::symlink("../store/b", package.join("skills/b")).unwrap();
    assert_eq!(package.run().0, "a=first;b=linked;");
    package.write("store/b/x.txt", "");
    assert_eq!(package.run().0, "a=first;b=linked+x.txt;");
    assert_eq!(package.included(), ["pack"]);
}

#[test]
fn a_tree_that_is_not_packed_gets_the_warning() {
    let package = packed("two-trees");
    package.write_skill("skills-extra/b", "second");
    package.write("src/main.rs", program(&[r#""./skills/""#, r#""skills/a""#, r#""skills-extra""#]));
    let (printed, messages) = package.run();
    assert_eq!(printed, "a=first;a=first;b=second;");
    assert_eq!(messages.matches("[untracked-directory] the build script packs other trees").count(), 1);
    assert!(messages.contains("--> skills-extra"), "{messages}");
    assert_eq!(package.included(), ["md", "md", "pack"]);

    package.pack(["skills", "skills-extra"]);
    assert_eq!(package.run(), (printed, String::new()));
    assert_eq!(package.included(), ["md", "pack", "pack"]);
}

#[test]
fn levels_and_tools_are_applied_to_a_pack_and_globs_read_the_tree() {
    let package = packed("options");
    package.write("skills/a/SKILL.md", "---\nname: b\ndescription: x\nallowed-tools: pay\n---\nfirst");
    package.write("skills/a/x.psd", "");
    let call = r#""skills", allow = ["name-mismatch@a"], warn = ["unknown-tool"], tools = ["pat"]"#;
    package.write("src/main.rs", program(&[call]));
    let (printed, messages) = package.run();
    assert_eq!((printed.as_str(), package.included()), ("b=first+x.psd;", vec!["pack".to_owned()]));
    assert!(messages.contains("[unknown-tool]") && messages.contains("skills/a/SKILL.md:4:16"), "{messages}");

    package.write("src/main.rs", program(&[&format!(r#"{call}, exclude = ["**/*.psd"]"#)]));
    assert_eq!(package.run().0, "b=first;");
    assert_eq!(package.included(), ["md"]);
}

#[test]
fn a_compressed_pack_is_smaller_and_gives_the_same_files() {
    let (package, text) = (packed("compressed"), "A line that repeats.\n".repeat(1000));
    let manifest = fs::read_to_string(package.join("Cargo.toml")).unwrap();
    package.write(
        "Cargo.toml",
        manifest.replace("skills-build = {", "skills-build = { features = ['compression'],"),
    );
    // As in a release build, but with the dependencies that the other tests have compiled.
    let script =
        r#"fn main() { unsafe { std::env::set_var("PROFILE", "release") }; skills_build::pack("skills") }"#;
    package.write("build.rs", script);
    package.write_skill("skills/a", &text);
    for (file, content) in [("long.txt", text.as_str()), ("short.txt", "x"), ("empty.txt", "")] {
        package.write(&format!("skills/a/{file}"), content);
    }
    let main = r#"fn main() {
        let (embedded, loaded) = (skills_runtime::skills!("skills"), skills_runtime::Loader::new().load("skills"));
        assert_eq!(embedded, loaded.unwrap().0);
        print!("{}", embedded.find("a").unwrap().instructions());
    }"#;
    package.write("src/main.rs", main);
    assert_eq!(package.run().0, text.trim());
    let size = |part| package.included_files()[0].with_extension(part).metadata().unwrap().len();
    assert!(size("pack") + size("resources") < 1000);
}

#[test]
fn a_pack_that_is_no_longer_made_is_not_used() {
    let package = packed("unpacked");
    assert_eq!(package.run().0, "a=first;");
    package.write("build.rs", r#"fn main() { println!("cargo::rerun-if-changed=skills"); }"#);
    package.write_skill("skills/a", "other");
    assert_eq!(package.run(), ("a=other;".to_owned(), String::new()));
}

#[test]
fn a_pack_of_another_version_or_cut_short_is_not_used() {
    let package = packed("versions");
    let damages: [fn(&mut Vec<u8>); 2] = [
        |bytes| *bytes.iter_mut().find(|byte| byte.is_ascii_digit()).unwrap() = b'9',
        |bytes| bytes.truncate(bytes.len() / 2),
    ];
    for (extension, damage) in
        ["pack", "resources", "findings"].into_iter().flat_map(|e| damages.map(|damage| (e, damage)))
    {
        package.write_skill("skills/a", "first");
        package.run();
        let file = package.included_files()[0].with_extension(extension);
        let mut bytes = fs::read(&file).unwrap();
        damage(&mut bytes);
        fs::write(file, bytes).unwrap();

        package.write("src/main.rs", program(&[r#""skills""#]));
        assert_eq!(package.run(), ("a=first;".to_owned(), String::new()));
        assert_eq!(package.included(), ["md"]);
    }
}

/// Cargo runs a program with the variables that its build script set, and a `cargo` that it starts inherits them.
#[test]
fn a_nested_cargo_does_not_take_the_outer_pack() {
    let (outer, inner) = (packed("outer"), Package::new("inner"));
    inner.write_skill("skills/b", "inner");
    inner.write("src/main.rs", program(&[r#""skills""#, &format!("{:?}", outer.join("skills"))]));
    let main = format!(
        r#"fn main() {{
            assert!(std::env::vars().any(|(name, _)| name.starts_with("SKILLS_PACK")));
            std::fs::write("skills/a/SKILL.md", "---\nname: a\ndescription: x\n---\nedited").unwrap();
            let mut cargo = std::process::Command::new(env!("CARGO"));
            assert!(cargo.args(["run", "--quiet"]).current_dir({:?}).status().unwrap().success());
        }}"#,
        inner.join("")
    );
    outer.write("src/main.rs", main);
    let (printed, messages) = outer.run();
    assert_eq!(printed, "b=inner;a=edited;");
    assert!(messages.contains("[untracked-directory] this crate has no build script"), "{messages}");
}

/// rust-analyzer runs a build script once, keeps the variables that it set, and expands macros itself.
#[test]
fn an_editor_sees_the_tree_as_it_is_now() {
    let package = packed("editor");
    let output = package.cargo(&["build", "--message-format=json"]);
    let events: Vec<Value> =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().flatten().collect();
    let is_own = |event: &&Value| event["package_id"].as_str().is_some_and(|id| id.contains("#editor@"));
    let script = events.iter().filter(is_own).find(|event| event["out_dir"].is_string()).unwrap();
    let runtime = events.iter().find(|event| event["target"]["name"] == "skills_runtime").unwrap();
    let runtime = Path::new(runtime["filenames"][0].as_str().unwrap());

    package.write_skill("skills/a", "[broken](gone.md)");
    let output = Command::new("rustc")
        .args(["src/main.rs", "--edition=2024", "--emit=metadata", "-L"])
        .arg(runtime.parent().unwrap())
        .arg(format!("--extern=skills_runtime={}", runtime.display()))
        .envs(serde_json::from_value::<Vec<(String, String)>>(script["env"].clone()).unwrap())
        .envs([("OUT_DIR", script["out_dir"].as_str().unwrap()), ("CARGO_PKG_NAME", "editor")])
        .env("CARGO_MANIFEST_DIR", package.join(""))
        .env_remove("CARGO_MAKEFLAGS")
        .current_dir(package.join(""))
        .output()
        .unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    assert!(messages.contains("[broken-link]") && !messages.contains("[untracked-directory]"), "{messages}");
}

/// Cargo builds the unpacked archive, and fails if the build script has changed anything in it.
#[test]
fn a_packaged_crate_packs_its_own_copy() {
    let package = packed("packaged");
    package.write("src/main.rs", format!("#![deny(deprecated)] {}", program(&[r#""skills""#])));
    let patches = ["skills-build", "skills-runtime"]
        .map(|name| format!("--config=patch.crates-io.{name}.path='{}'", workspace().join(name).display()));
    let output = package.cargo(&["package", &patches[0], &patches[1]]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(Command::new(package.program()).output().unwrap().stdout, b"a=first;");
    assert_eq!(package.included(), ["pack"]);
}
