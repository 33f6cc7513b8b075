//! The macro, with a pack or without, and the loader agree on any tree: on what is wrong with it, or on all that is in it.

use std::collections::BTreeSet;

use fastrand::Rng;
use skills_runtime::serde_json::{self, Value};

use crate::edits;
use crate::package::{Package, workspace};
use crate::trees::{self, Case};

const SEEDS: u64 = 300;

/// Prints the loader's diagnostics, and compares its skills with the macro's. `==` compares only files.
const COMPARE: &str = r#"
use skills_runtime::{Loader, Skill, SkillSet, serde_json::json};

fn compare(tree: &str, loader: Loader, embedded: Option<SkillSet>) {
    let (loaded, diagnostics) = match loader.load(tree) {
        Ok((skills, warnings)) => (Some(skills), warnings),
        Err(error) => (None, error.diagnostics().to_vec()),
    };
    println!("{}", json!(diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>()));
    assert_eq!(embedded, loaded, "{tree}");
    for (embedded, loaded) in embedded.iter().flatten().zip(loaded.iter().flatten()) {
        assert_eq!(fields(embedded), fields(loaded), "{tree}");
    }
}

fn fields(skill: &Skill) -> String {
    let text = [skill.name(), skill.description(), skill.instructions()];
    let optional = [skill.license(), skill.compatibility(), skill.version(), skill.author(), skill.metadata("k")];
    let lists: [Vec<_>; 3] = [skill.tags().collect(), skill.allowed_tools().collect(), skill.guardrails().collect()];
    let checklist: Vec<_> = skill.checklist().collect();
    format!("{:?}", (text, optional, lists, checklist, skill.governance(), skill.is_hidden(), skill.frontmatter()))
}"#;

#[test]
fn on_seeded_trees() {
    let package = Package::new("parity");
    let seeded = |seed| trees::write(&package, format!("trees/{seed}"), &mut Rng::with_seed(seed));
    let mut cases: Vec<Case> = (0..SEEDS).map(seeded).collect();
    let flawed = workspace().join("tests/trees/flawed").display().to_string();
    cases.push(Case { tree: flawed, options: vec![("allow", "not-packaged")] });
    cases.push(wordy(&package));

    let calls: Vec<_> = cases.iter().map(|case| format!("let _ = {};", case.macro_call())).collect();
    // Only the macro has tools, guardrails and variants, so here it is compared with itself.
    let calls = [calls, cases.iter().map(Case::enum_call).collect()].concat();
    package.write("build.rs", "fn main() {}");
    let compiled = compiler_messages(&package, &calls);
    compare_with_loader(&package, &cases, &compiled);

    package.pack(cases.iter().map(|case| case.tree.as_str()));
    for ((call, packed), unpacked) in calls.iter().zip(compiler_messages(&package, &calls)).zip(&compiled) {
        assert_eq!(packed, *unpacked, "{call}");
    }
    compare_with_loader(&package, &cases, &compiled);
    let servable =
        cases.iter().zip(&compiled).filter(|(case, messages)| builds(messages) && !case.has_globs());
    let packs = package.included().iter().filter(|extension| *extension == "pack").count();
    assert!(packs == servable.count() && packs > 30, "{packs} packs were used");

    let compiled = &compiled[..cases.len()];
    // The trees must be varied enough to prove something.
    let sound = compiled.iter().filter(|messages| builds(messages)).count();
    let rules: BTreeSet<_> = compiled.iter().flatten().map(|text| text.split(['[', ']']).nth(1)).collect();
    assert!((100..200).contains(&sound) && rules.len() >= 18, "{sound} trees build, and {rules:?} fire");
}

/// A build script checks only what has changed. An edit to one skill can change the verdict on another.
#[test]
fn after_each_of_a_sequence_of_edits() {
    let (package, rng) = (Package::new("edits"), &mut Rng::with_seed(0));
    let cases: Vec<Case> =
        (0..24).map(|number| edits::first_state(&package, format!("trees/{number}"))).collect();
    let calls: Vec<_> = cases.iter().map(|case| format!("let _ = {};", case.macro_call())).collect();
    package.pack(cases.iter().map(|case| case.tree.as_str()));

    let mut rules = BTreeSet::new();
    for _ in 0..8 {
        let compiled = compiler_messages(&package, &calls);
        compare_with_loader(&package, &cases, &compiled);
        assert!(package.included().contains(&"pack".to_owned()));
        rules.extend(
            compiled.iter().flatten().filter_map(|text| text.split(['[', ']']).nth(1).map(str::to_owned)),
        );
        for case in &cases {
            edits::make_one(&package, &case.tree, rng);
        }
    }
    let across_skills = ["broken-link", "duplicate-description", "duplicate-name", "link-outside-skill"];
    assert!(across_skills.iter().all(|&rule| rules.contains(rule)), "only {rules:?} fire");
}

fn builds(messages: &[String]) -> bool {
    !messages.iter().any(|text| text.starts_with("error"))
}

/// Embeds each case that builds, and compares its skills, and every case's messages, with the loader's.
fn compare_with_loader(package: &Package, cases: &[Case], compiled: &[Vec<String>]) {
    let calls = cases.iter().zip(compiled).map(|(case, messages)| {
        let embedded = if builds(messages) { format!("Some({})", case.macro_call()) } else { "None".into() };
        format!("compare({:?}, {}, {embedded});\n", case.tree, case.loader())
    });
    let calls: String = calls.collect();
    package.write("src/main.rs", format!("#![allow(deprecated)] fn main() {{ {calls} }} {COMPARE}"));

    let printed = package.run().0;
    let loaded: Vec<Vec<String>> = printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(loaded.len(), cases.len());
    for ((case, compiled), loaded) in cases.iter().zip(compiled).zip(&loaded) {
        // The compiler reports all errors before any warning.
        let loaded: BTreeSet<_> = loaded.iter().map(|text| in_macro_syntax(text)).collect();
        assert_eq!(BTreeSet::from_iter(compiled.clone()), loaded, "{}", case.macro_call());
    }
}

/// A diagnostic of the loader's, with its advice as the macro words it.
fn in_macro_syntax(text: &str) -> String {
    let text = text.replace("`Loader::", "`");
    let text = text
        .replace("it starts at the current folder", "the macro's is relative to the crate's `Cargo.toml`");
    match text.split_once("`.allow(") {
        Some((advice, setting)) => format!("{advice}allow = [{}]", setting.trim_end_matches(")`")),
        None => text,
    }
}

/// Records whose lengths take one, two and three bytes in a pack. With CRLF line ends, the instructions are among them.
fn wordy(package: &Package) -> Case {
    for number in 0..60 {
        let body = "é\r\n".repeat(if number == 30 { 20_000 } else { 10 * number + 1 });
        let text = format!("---\nname: s{number}\ndescription: Skill {number}.\n---\n{body}");
        package.write(&format!("trees/wordy/s{number}/SKILL.md"), text);
    }
    Case { tree: "trees/wordy".into(), options: Vec::new() }
}

/// What the macro says of each call, in one run of the compiler, where each has a line of its own.
fn compiler_messages(package: &Package, calls: &[String]) -> Vec<Vec<String>> {
    package.write("src/main.rs", format!("fn main() {{ {} }}", calls.join("\n")));
    let output = package.cargo(&["build", "--message-format=json"]);

    let mut messages = vec![Vec::new(); calls.len()];
    for line in str::from_utf8(&output.stdout).unwrap().lines() {
        let message = &line.parse::<Value>().unwrap()["message"];
        let Some(line) = message["spans"][0]["line_start"].as_u64() else { continue };
        let [level, text] = ["level", "message"].map(|key| message[key].as_str().unwrap());
        // The compiler puts words of its own before a warning.
        let text = &text[text.find('[').unwrap_or(0)..];
        messages[usize::try_from(line).unwrap() - 1].push(format!("{level}: {text}"));
    }
    messages
}
