//! The compiler's message for each kind of finding and each misuse. `TRYBUILD=overwrite` renews the expected text.

#![cfg(unix)]

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

#[test]
fn each_case_fails_with_its_messages() {
    // The macro's path is relative to the package that trybuild makes.
    let trees = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../tests/trybuild/skills-tests-compile/trees");
    let _ = fs::remove_dir_all(&trees);
    write_trees(&trees);
    trybuild::TestCases::new().compile_fail("cases/**/*.rs");
}

/// Written here and not checked in, since git cannot hold a FIFO and should not hold a `.env`.
fn write_trees(root: &Path) {
    let write = |path: &str, bytes: &[u8]| {
        let path = root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    };
    let document = |folder: &str, text: &str| write(&format!("{folder}/SKILL.md"), text.as_bytes());
    let skill = |folder: &str, fields: &str, body: &str| {
        let name = folder.rsplit('/').next().unwrap();
        document(folder, &format!("---\nname: {name}\ndescription: Does a thing.\n{fields}---\n{body}\n"));
    };

    skill("fine/weather", "", "");
    write("no-skills/README.md", b"");
    skill("unreadable/weather", "", "");
    assert!(Command::new("mkfifo").arg(root.join("unreadable/weather/pipe")).status().unwrap().success());
    write("invalid-encoding/weather/SKILL.md", b"---\nname: weather\ndescription: Caf\xe9\n---\n");
    document("missing-frontmatter/weather", "# Weather\n");
    document("invalid-yaml/weather", "---\nname: weather\ndescription: Use when: it rains\n---\n");
    document("missing-field/weather", "---\nname: weather\n---\n");
    document("field-type/weather", "---\nname: weather\ndescription: [rain, wind]\n---\n");
    for folder in ["new/weather", "old/weather", "top-10", "top10"] {
        skill(&format!("duplicate-name/{folder}"), "", folder);
    }
    skill("too-large/weather", "", "");
    File::create(root.join("too-large/weather/radar.bin")).unwrap().set_len(65 << 20).unwrap();

    skill("name-format/Weather_Report", "", "");
    document("name-mismatch/weather", "---\nname: wether\ndescription: Does a thing.\n---\n");
    document(
        "description-length/weather",
        &format!("---\nname: weather\ndescription: {}\n---\n", "x".repeat(1025)),
    );
    skill("compatibility-length/weather", &format!("compatibility: {}\n", "x".repeat(501)), "");
    skill("invalid-governance/weather", "governance:\n  timeout: soon\n  max-retrys: 1\n", "");
    skill("invalid-checklist/weather", "checklist:\n  - Look outside\n  - Look outside\n", "");
    skill("broken-link/weather", "", "See [the cities](references/Cities.txt).");
    write("broken-link/weather/references/cities.txt", b"");
    skill("symlink-escape/weather", "", "");
    symlink("../../no-skills/README.md", root.join("symlink-escape/weather/notes.md")).unwrap();
    skill("broken-symlink/weather", "", "");
    symlink("gone.md", root.join("broken-symlink/weather/notes.md")).unwrap();
    skill("secret-file/weather", "", "");
    write("secret-file/weather/.env", b"");
    skill("unknown-tool/weather", "allowed-tools: Bash(curl:*) forcast\n", "");
    skill("unknown-guardrail/weather", "governance:\n  guardrails: [audit, no_secret]\n", "");
    skill("misspelled-field/weather", "governence:\n  timeout: 1s\n", "");
    document(
        "truncated-description/weather",
        "---\nname: weather\ndescription: Posts to #weather daily\n---\n",
    );

    skill("unsupported-feature/weather", "", "Today is !`date`.");
    write("skill-file-case/weather/skill.md", b"---\nname: weather\ndescription: Does a thing.\n---\n");
    skill("missing-skill-file/weather", "", "");
    write("missing-skill-file/tides/scripts/run.sh", b"");
    skill("link-outside-skill/tides", "", "");
    skill("link-outside-skill/weather", "", "See [tides](../tides/SKILL.md).");
    skill("nested-skill/weather", "", "");
    skill("nested-skill/weather/tides", "", "");
    skill("crlf-script/weather", "", "");
    write("crlf-script/weather/run.sh", b"#!/bin/sh\r\n");
    skill("not-packaged/weather", "", "");
    write("not-packaged/weather/Cargo.toml", b"");
    skill("../../outside-the-crate/weather", "", "");
    skill("non-portable-field/weather", "tags: [outdoors]\n", "");
    skill("long-instructions/weather", "", &"Step.\n".repeat(501));

    skill(
        "several/billing",
        "governance:\n  timeout: 0\nhooks: {Stop: [x]}\n",
        "See [the policy](policy.md).",
    );
    skill("several/tides", "", "");
    document("several/weather", "No frontmatter.\n");
}
