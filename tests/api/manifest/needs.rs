//! What a skill needs: in its table, in the lock and in a session.

use serde_json::json;
use skills_runtime::{Context, SkillRuntime, SkillSet, skills};

use super::{copy_of, edit, errors, load};
use crate::load::fixture::{Folder, document, rules};
use crate::session::fixture::{Expect, assert_has};

const SYNCED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/api/manifest/v2");

#[test]
fn a_lock_of_version_2_is_read_whole_and_embedded() {
    static EMBEDDED: SkillSet = skills!("api/manifest/v2/skills.toml");
    let loaded = load(&copy_of(SYNCED));
    let skill = loaded.find("slugs").unwrap();
    assert_eq!(EMBEDDED.find("slugs"), Some(skill));
    assert_eq!(skill.requires().python, ["six"]);
    let synced = skills_runtime::__private::synced(skill).unwrap();
    assert_eq!(synced.proposed, ["npm:is-number", "python:six"]);
    assert_eq!((synced.python.len(), synced.npm.len(), synced.declarations.len()), (2, 2, 2));
}

#[test]
fn a_changed_declaration_is_a_mismatch_and_other_edits_are_not() {
    let changed = |file: &str, old: &str, new: &str| {
        let folder = copy_of(SYNCED);
        edit(&folder, file, old, new);
        folder
    };
    let (script, added) = ("skills/slugs/run.py", copy_of(SYNCED));
    added.write("skills/slugs/scripts/requirements.txt", "idna\n");
    for folder in
        [changed("skills.toml", "\"six\"", "\"six<2\""), changed(script, "\"idna\"", "\"other\""), added]
    {
        let errors = errors(&folder);
        assert_eq!(rules(&errors), ["lock-mismatch"]);
        assert_has(errors[0].help(), "cargo skills sync");
    }
    let edited = changed(script, "import six", "import os, six");
    edited.write(script, edited.read(script).replace('\n', "\r\n"));
    edited.write("skills/slugs/templates/requirements.txt", "flask\n");
    assert_eq!(load(&edited).len(), 1);
}

#[test]
fn a_lock_can_name_no_address_or_program() {
    for (old, new) in [
        ("six==", "six @ https://example.com/six=="),
        (" --hash=sha256:", " --index-url=x --hash=sha256:"),
        ("\">=3.10\"", "\"./python\""),
        ("\"integrity\"", "\"resolved\""),
        ("node_modules/is-number", "node_modules/../is-number"),
    ] {
        let folder = copy_of(SYNCED);
        edit(&folder, "skills.lock", old, new);
        assert_eq!(rules(&errors(&folder)), ["invalid-manifest"], "{new}");
    }
}

#[tokio::test]
async fn a_skill_is_disabled_with_any_that_it_requires_and_is_found_under_a_plugins_name() {
    let folder = Folder::new();
    folder.write("skills.toml", "[sources.own]\npath = 'skills'\n[skills.c]\nskills = ['b']\n");
    folder.skill("skills/a", "").skill("skills/c", "").skill("skills/free", "FREE");
    folder.write("skills/b/SKILL.md", document("b", "requires: {skills: [a]}\n", ""));
    let runtime = SkillRuntime::builder(&load(&folder)).enabled("a", |_: &Context| false).build().unwrap();
    let session = runtime.session(Context::new()).await;
    for name in ["a", "b", "c", "kit:c"] {
        session.error("load_skill", json!({"name": name})).await;
    }
    assert_has(&session.ok("load_skill", json!({"name": "kit:free"})).await, "FREE");
}

#[cfg(unix)]
#[tokio::test]
async fn a_failed_script_names_what_is_lacking_and_nothing_is_installed_unasked() {
    let folder = copy_of(SYNCED);
    let requires = "requires: {skills: [other], programs: [sh, no-such-program], env: [KEY, SET]}\n";
    folder
        .write("skills/slugs/SKILL.md", document("slugs", requires, ""))
        .write("skills/slugs/x.sh", "exit $1");
    let scripts =
        skills_runtime::Scripts::unconfined().env("SET", "1").environments_in(folder.join("packages"));
    let runtime = SkillRuntime::builder(&load(&folder)).scripts(scripts).build().unwrap();
    let session = runtime.session(Context::new()).await;
    let call = |code| json!({"name": "slugs", "path": "x.sh", "args": [code]});
    assert_eq!(session.ok("run_skill_script", call("0")).await, "exit code: 0");
    assert_has(
        &session.error("run_skill_script", call("1")).await,
        "supply: the skill `other`; its packages (`six`, `is-number`), which `cargo skills sync` installs; the \
         variable `KEY`; the program `no-such-program`.]",
    );
    assert!(!folder.join("packages").exists());
}
