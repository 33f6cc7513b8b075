//! What runs a script.

use super::{RUN, kit, local, script, session_of, stdout, with_tools, write_program};
use crate::session::fixture::{Expect, assert_has, open};

#[tokio::test]
async fn the_first_line_or_the_extension_names_it() {
    let files = [
        ("a", "#!/usr/bin/env sh\necho a"),
        ("b.py", "#! /bin/sh -e\necho b"),
        ("c", "#!/usr/bin/env -S sh -u\necho c"),
        ("d", "#!/the/authors/own/sh\necho d"),
        ("e.SH", "echo e"),
        ("f", "#!/usr/bin/env -S WORD=f sh\necho $WORD"),
    ];
    let session = session_of(&files).await;
    for (path, _) in files {
        assert_eq!(stdout(&session.ok(RUN, script(path, &[])).await), path[..1]);
    }
}

#[tokio::test]
async fn a_script_saved_on_windows_runs_and_data_keeps_its_bytes() {
    let files = [
        ("a.sh", "\u{feff}#!/bin/sh\r\nif true; then\r\n  . ./lib.sh\r\n  ./b\r\nfi\r\nwc -c < data.csv\r\n"),
        ("lib.sh", "\u{feff}echo lib\r\n"),
        ("b", "#!/bin/sh\r\necho b\r\n"),
        ("data.csv", "1\r\n2\r\n"),
    ];
    let answer = session_of(&files).await.ok(RUN, script("a.sh", &[])).await;
    assert_eq!(stdout(&answer).replace(' ', ""), "lib\nb\n6");
}

#[tokio::test]
async fn one_that_the_program_sets_beats_the_first_line_and_leads_the_path() {
    let home = tempfile::tempdir().unwrap();
    let program = home.path().join("custom");
    write_program(&program, "#!/bin/sh\necho \"${1##*/} $2 ${PATH%%:*}\"");
    let scripts = local().interpreter(".py", &program).allow_read(home.path());
    let session = open(with_tools(kit(&[("a.py", "#!/bin/false")]), scripts)).await;
    let answer = session.ok(RUN, script("a.py", &["x"])).await;
    assert_eq!(stdout(&answer), format!("a.py x {}", home.path().display()));
}

#[tokio::test]
async fn a_missing_one_is_named_and_never_replaced() {
    let scripts = local().interpreter("sh", "/gone/bin/sh");
    let session = open(with_tools(kit(&[("a", "#!/usr/bin/env no-such-tool"), ("b.sh", "")]), scripts)).await;
    assert_has(&session.error(RUN, script("a", &[])).await, "`no-such-tool` is not installed");
    assert_has(&session.error(RUN, script("b.sh", &[])).await, "`/gone/bin/sh` is not installed");
}

#[cfg(target_os = "linux")]
mod sandboxed {
    use std::fs;
    use std::process::Command;

    use skills_runtime::Scripts;

    use super::*;

    #[tokio::test]
    #[ignore = "needs Landlock and Python"]
    async fn python_imports_its_siblings_and_uses_its_library() {
        let main = "#!/usr/bin/env python\nimport asyncio, subprocess, tempfile, sibling\nfrom core import deep\n\
            asyncio.run(asyncio.sleep(0)); tempfile.TemporaryFile(); subprocess.run(['true'], check=True)\n\
            print(sibling.WORD, deep.WORD)";
        let files =
            [("scripts/a.py", main), ("scripts/sibling.py", "WORD = 'é'"), ("core/deep.py", "WORD = 2")];
        let session = open(with_tools(kit(&files), Scripts::landlock())).await;
        assert_eq!(stdout(&session.ok(RUN, script("scripts/a.py", &[])).await), "é 2");
    }

    #[tokio::test]
    #[ignore = "needs Landlock and Python"]
    async fn a_virtual_environment_needs_no_further_grant() {
        let home = tempfile::tempdir().unwrap();
        let made = Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(home.path()).status();
        assert!(made.unwrap().success());
        let version = home.path().join("lib").read_dir().unwrap().next().unwrap().unwrap().path();
        fs::write(version.join("site-packages/only_here.py"), "print('found')").unwrap();
        fs::write(home.path().join("private"), "").unwrap();

        let files = [
            ("a.py", "import only_here"),
            ("b.sh", "python a.py >/dev/null && python3 a.py"),
            ("c.sh", "cat \"$1\""),
        ];
        let scripts = Scripts::landlock().interpreter("py", home.path().join("bin/python"));
        // `/usr/bin` has a Python too.
        let scripts = scripts.interpreter("bash", "/usr/bin/bash");
        let session = open(with_tools(kit(&files), scripts)).await;
        assert_eq!(stdout(&session.ok(RUN, script("a.py", &[])).await), "found");
        assert_eq!(stdout(&session.ok(RUN, script("b.sh", &[])).await), "found");
        let private = home.path().join("private");
        assert_has(
            &session.error(RUN, script("c.sh", &[private.to_str().unwrap()])).await,
            "Permission denied",
        );
    }

    #[tokio::test]
    #[ignore = "needs Landlock and Node"]
    async fn node_imports_its_siblings_and_starts_children() {
        let files = [
            ("scripts/a.js", "console.log(require('./b.js') + require('child_process').execSync('echo 2'))"),
            ("scripts/b.js", "module.exports = require('fs').readFileSync('word.txt', 'utf8')"),
            ("scripts/c.mjs", "import word from './b.js'; console.log(word)"),
            ("word.txt", "one"),
        ];
        let scripts = Scripts::landlock().allow_read(node_prefix());
        let session = open(with_tools(kit(&files), scripts)).await;
        assert_eq!(stdout(&session.ok(RUN, script("scripts/a.js", &[])).await), "one2\n");
        assert_eq!(stdout(&session.ok(RUN, script("scripts/c.mjs", &[])).await), "one");
    }

    /// Node may be installed outside the system's folders.
    fn node_prefix() -> String {
        let output = Command::new("node").args(["-p", "path.resolve(process.execPath, '../..')"]).output();
        String::from_utf8(output.unwrap().stdout).unwrap().trim().to_owned()
    }
}
