//! A manifest that is read under `Loader::trusted(false)` cannot grant itself anything.

use skills_runtime::{Loader, SkillRuntime};

use crate::load::fixture::{Folder, document, rules};
use crate::session::fixture::{Expect, open, probe};
use crate::support::{set_of, skill};

/// A tenant's folder with a manifest of one source, beside the folder `private`.
fn tenant(source: &str) -> Folder {
    let folder = Folder::new();
    folder.skill("private/b", "").write("tenant/skills.toml", format!("[sources.own]\n{source}\n"));
    folder
}

/// A tenant whose source is its folder `skills`, which has the skill `a`.
fn tenant_with_skill(settings: &str) -> Folder {
    let folder = tenant(&format!("path = \"skills\"\n{settings}"));
    folder.write("tenant/skills/a/SKILL.md", document("a", "allowed-tools: pay\n", ""));
    folder
}

/// The rules that stop the tenant's manifest under the ceiling. Without it, none does.
#[track_caller]
fn refused(folder: &Folder) -> Vec<&'static str> {
    Loader::new().load(folder.join("tenant/skills.toml")).unwrap();
    rules(Loader::new().trusted(false).load(folder.join("tenant/skills.toml")).unwrap_err().diagnostics())
}

#[tokio::test]
async fn it_grants_no_trust_no_tools_and_no_override() {
    let folder = tenant_with_skill("trusted = true\ntools = [\"pay\"]\noverrides = true");
    let (set, _) = Loader::new().trusted(false).load(folder.join("tenant/skills.toml")).unwrap();
    assert!(!set.find("a").unwrap().is_trusted());
    assert!(set_of([skill("a")]).overlay(&set).find("a").unwrap().is_trusted());
    let session = open(SkillRuntime::builder(&set).skill_tool(probe("pay")).discovery(true)).await;
    assert!(!session.offered().contains(&"pay".to_owned()));
}

#[test]
fn it_does_not_waive_hidden_text() {
    for waiver in ["allow = [\"hidden-text\"]", "warn = [\" hidden-text @ a\"]"] {
        let folder = tenant_with_skill(waiver);
        folder.skill("tenant/skills/a", "\u{e0049}");
        assert_eq!(refused(&folder), ["hidden-text"]);
    }
}

#[test]
fn it_names_no_path_outside_its_folder() {
    let folder = tenant("path = \"../private\"");
    assert_eq!(refused(&folder), ["invalid-manifest"]);
    folder
        .write("tenant/skills.toml", format!("[sources.own]\npath = '{}'", folder.join("private").display()));
    assert_eq!(refused(&folder), ["invalid-manifest"]);
}

#[cfg(unix)]
#[test]
fn it_leaves_its_folder_by_no_link() {
    use std::os::unix::fs::symlink;
    let folder = tenant("path = \"linked\"");
    symlink("../private", folder.join("tenant/linked")).unwrap();
    assert_eq!(refused(&folder), ["invalid-manifest"]);

    let folder = tenant_with_skill("allow = [\"symlink-escape\"]");
    symlink(folder.join("private/b/SKILL.md"), folder.join("tenant/skills/a/b.md")).unwrap();
    assert_eq!(refused(&folder), ["symlink-escape"]);
}
