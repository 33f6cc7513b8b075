//! Seeded random trees, of which about half have an error, and options to read them with.

use fastrand::Rng;

use crate::package::Package;

const NAMES: [&str; 8] = ["a", "b-c", "007", "null", "self", "日本", "café", "Not a name"];
const GROUPS: [&str; 5] = ["", "", "office/", ".hidden/deep/", "a b#{}'/"];
const FILES: [&str; 9] =
    ["n.md", "r/a b.txt", "r/天气.bin", "r.md", "r-x/{0}'#", "run.sh", "x.psd", "x.pyc", "node_modules/x"];
const SUSPECT_FILES: [&str; 3] = [".env", "t/Cargo.toml", "t/SKILL.md"];

/// Each `@` stands for random text.
const FIELDS: [&str; 11] = [
    "license: \"@\"",
    "compatibility: |\n  Any\n  system",
    "version: 1.10",
    "author: \"@\"",
    "tags: [\"@\", 007]",
    "allowed-tools: Read Bash(git add:*)",
    "disable-model-invocation: true",
    "metadata: {k: \"@\", deep: [1, {x: ~}], governance.max-retries: 0}",
    "governance: {timeout: 1.5ms, max_result_tokens: 4294967295, guardrails: [audit]}",
    "checklist: [\"@\", {id: x, item: \"@\"}]",
    "\"@\": 1e3",
];
const SUSPECT_LINES: [&str; 8] =
    ["governence: x", "tags: {a: b}", "governance: 0", "checklist: x", "x: a: b", "name:", "---", "\u{1}"];
const OPTIONS: [(&str, &str); 8] = [
    ("include", "**/[a-z0-9]*"),
    ("exclude", "**/*.psd"),
    ("exclude", "office"),
    ("allow", "name-format"),
    ("allow", "name-mismatch"),
    ("warn", "broken-link"),
    ("warn", "non-portable-field"),
    ("deny", "crlf-script@a"),
];

pub(crate) struct Case {
    pub(crate) tree: String,
    pub(crate) options: Vec<(&'static str, &'static str)>,
}

impl Case {
    pub(crate) fn macro_call(&self) -> String {
        format!("skills_runtime::skills!({})", self.arguments())
    }

    /// The `enum` form, with some of the tools that the trees name and none of their guardrails.
    pub(crate) fn enum_call(&self) -> String {
        let bindings =
            r#"tools = ["Read", "Dash"], guardrails = [], warn = ["unknown-tool", "unknown-guardrail"]"#;
        format!("{{ skills_runtime::skills!(enum Catalog = {}, {bindings}); }}", self.arguments())
    }

    pub(crate) fn has_globs(&self) -> bool {
        self.options.iter().any(|(key, _)| matches!(*key, "include" | "exclude"))
    }

    fn arguments(&self) -> String {
        let options: Vec<_> =
            self.options.iter().map(|(key, value)| format!(", {key} = [{value:?}]")).collect();
        format!("{:?}{}", self.tree, options.concat())
    }

    pub(crate) fn loader(&self) -> String {
        let options: Vec<_> = self.options.iter().map(|(key, value)| format!(".{key}({value:?})")).collect();
        format!("Loader::new(){}", options.concat())
    }
}

pub(crate) fn write(package: &Package, tree: String, rng: &mut Rng) -> Case {
    for name in some(rng, &NAMES, 4) {
        let folder = format!("{tree}/{}{name}", pick(rng, &GROUPS));
        let skill_file = if is_rare(rng) { pick(rng, &["skill.md", "SKILL.md.txt"]) } else { "SKILL.md" };
        package.write(&format!("{folder}/{skill_file}"), document(name, rng));
        for file in [some(rng, &FILES, 3), some(rng, &SUSPECT_FILES, 40)].concat() {
            let bytes = match rng.u8(..12) {
                0 => b"#!/bin/sh\r\n".to_vec(),
                1..4 => format!("#!{}", text(rng)).into_bytes(),
                4..8 => document(name, rng),
                _ => (0..rng.usize(..300)).map(|_| rng.u8(..)).collect(),
            };
            package.write(&format!("{folder}/{file}"), bytes);
        }
        #[cfg(unix)]
        if rng.u8(..8) == 0 {
            let target = pick(rng, &["SKILL.md", "SKILL.md", "r", "..", "../../../../Cargo.toml"]);
            std::os::unix::fs::symlink(target, package.join(&format!("{folder}/link"))).unwrap();
        }
    }
    let mut options = some(rng, &OPTIONS, 4);
    options.dedup_by_key(|(key, _)| *key);
    Case { tree, options }
}

fn document(name: &str, rng: &mut Rng) -> Vec<u8> {
    let name = if is_rare(rng) { pick(rng, &NAMES) } else { name };
    let description = if is_rare(rng) { pick(rng, &["cut #short", "''"]) } else { "\"@\"" };
    let fields = [some(rng, &FIELDS, 2), some(rng, &SUSPECT_LINES, 100)].concat().join("\n");
    let link = if is_rare(rng) { pick(rng, &["n.md", "../a/SKILL.md"]) } else { "SKILL.md" };
    let template =
        format!("---\nname: '{name}'\ndescription: {description}\n{fields}\n---\n@\n\n[x]({link}) @\n");

    let mut document = String::from(pick(rng, &["", "\n", "\u{feff}"]));
    for c in template.chars() {
        if c == '@' { document.push_str(&text(rng)) } else { document.push(c) }
    }
    let mut bytes = document.replace('\n', pick(rng, &["\n", "\r\n"])).into_bytes();
    if is_rare(rng) {
        let index = rng.usize(..bytes.len());
        bytes[index] = rng.u8(..);
    }
    bytes
}

/// What can stand between YAML's double quotes, and might not between Rust's.
fn text(rng: &mut Rng) -> String {
    const PIECES: [&str; 14] = [
        "\\\"", "\\\\", "\\n", "\\r", "\\0", "\t", "'", "{}", "n3:", "*/", "e\u{301}", "🦀", "\u{2066}",
        "\u{ad}",
    ];
    (0..rng.usize(..6)).fold(String::from("x"), |text, _| text + pick(rng, &PIECES))
}

/// Each of `items` with a chance of one in `odds`.
fn some<T: Copy>(rng: &mut Rng, items: &[T], odds: u32) -> Vec<T> {
    items.iter().copied().filter(|_| rng.u32(..odds) == 0).collect()
}

fn pick<'a>(rng: &mut Rng, items: &[&'a str]) -> &'a str {
    items[rng.usize(..items.len())]
}

fn is_rare(rng: &mut Rng) -> bool {
    rng.u8(..20) == 0
}
