//! The macro on a manifest.

use std::fs;

use crate::package::{Package, workspace};

const FILES: [&str; 8] = [
    "skills.toml",
    "skills.lock",
    "skills/billing/SKILL.md",
    "vendor/skills/office/LICENSE",
    "vendor/skills/office/pdf/SKILL.md",
    "vendor/skills/office/pdf/scripts/fill.sh",
    "vendor/skills/office/xlsx/SKILL.md",
    "vendor/skills/tides/tides/SKILL.md",
];

/// Its second call has an `exclude`, which the pack cannot serve.
const PROGRAM: &str = r#"
    use skills_runtime::skills;
    skills!(enum Name = "skills.toml", tools = ["lookup_invoice"]);

    fn main() {
        assert_eq!(*Name::set(), skills!("skills.toml", exclude = ["nothing"]));
        let pdf = Name::Pdf.skill();
        assert!(pdf.resource("scripts/fill.sh").unwrap().is_executable());
        assert!(pdf.granted_hosts().eq(["api.example.com"]));
        print!("{}", pdf.origin().unwrap().url());
        Name::ALL.iter().for_each(|name| print!(" {name}:{}", name.skill().is_trusted()));
    }
"#;

#[test]
fn a_manifest_is_embedded_only_with_a_pack_and_only_as_it_was_locked() {
    let package = Package::new("manifest");
    let read = |file| fs::read_to_string(workspace().join("tests/api/manifest/v1").join(file)).unwrap();
    for file in FILES {
        package.write(file, read(file));
    }
    let grant = "[skills.pdf]\nhosts = ['api.example.com']\n";
    package.write("skills.toml", read("skills.toml").replace("https://", "https://me:hunter22@") + grant);
    package.write("src/main.rs", PROGRAM);
    assert!(package.errors().contains(r#"fn main() { skills_build::pack("skills.toml"); }"#));

    package.pack(["skills.toml"]);
    let expected = "https://example.com/acme/office billing:true pdf:false tides:false xlsx:false";
    assert_eq!(package.run(), (expected.to_owned(), String::new()));
    assert!(package.included().contains(&"pack".to_owned()));
    assert!(!fs::read(package.program()).unwrap().windows(8).any(|bytes| bytes == b"hunter22"));

    package.write_skill("skills/added", "");
    assert!(package.run().0.contains(" added:true "));
    package.write("vendor/skills/office/LICENSE", "A licencE\n");
    assert!(package.errors().contains("[lock-mismatch] `LICENSE` differs from the lock"));
}

#[test]
fn a_manifest_that_the_crate_does_not_embed_is_a_warning() {
    let package = Package::new("unused-manifest");
    package.write_skill("skills/billing", "");
    package.write("skills.toml", "[sources.own]\npath = \"skills\"\n");
    package.write("src/main.rs", r#"fn main() { let _ = skills_runtime::skills!("skills"); }"#);
    for (packed, warns) in
        [(&["skills"][..], true), (&["skills.toml"], true), (&["skills", "skills.toml"], false)]
    {
        package.pack(packed.iter().copied());
        assert_eq!(package.run().1.contains("[unused-manifest]"), warns, "{packed:?}");
    }
}
