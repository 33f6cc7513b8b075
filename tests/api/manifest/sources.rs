//! A manifest's keys, and how its sources are joined.

use std::sync::mpsc;
use std::time::Duration;

use serde_json::json;
use skills_runtime::{Loader, SkillRuntime, Verdict, Watch};

use super::{edit, errors, load, sample};
use crate::load::fixture::{Folder, document, rules, summary};
use crate::session::fixture::{Expect, assert_has, before, open, probe};

const TWO: &str = "[sources.z]\npath = \"z\"\n\n[sources.a]\npath = \"a\"\n";

#[test]
fn a_mistake_has_a_place_and_a_fix() {
    for (line, column, message, help) in [
        ("alow = []", 1, "there is no key `alow`", "write `allow`"),
        ("skills = \"a\"", 10, "wrong type", "a list of strings"),
        ("allow = [\"broken-links\"]", 10, "there is no rule", "write `broken-link`"),
        ("exclude = [\"a**\"]", 12, "malformed", "`**`"),
        ("git = \"x\"", 7, "exclude each other", "remove one"),
        ("branch = \"x\"", 1, "there is no key `branch`", "remove it"),
        ("skills = [\"billin\"]", 11, "no skill `billin`", "write `billing`"),
        ("[sources.\"../x\"]\npath = \"skills\"", 10, "cannot name a source", "letters"),
        ("lenient =\u{a0}true", 10, "no-break space", "ordinary space"),
        ("lenient\u{a0}= true", 8, "no-break space", "ordinary space"),
        ("\u{a0}", 1, "no-break space", "ordinary space"),
        ("tools = [\"a\"]\u{3000}", 14, "U+3000", "ordinary space"),
        ("lenient = true\u{200b}", 15, "invisible", "delete it"),
        ("tools = [\u{201c}a\u{201d}]", 10, "curly quote", "straight"),
        ("lenient = yes # a\u{a0}b", 11, "not valid TOML", "quotes"),
        ("[sources.more]", 10, "does not say where", "`path`"),
    ] {
        let folder = Folder::new();
        folder
            .skill("skills/billing", "")
            .write("skills.toml", format!("[sources.own]\npath = \"skills\"\n{line}\n"));
        let found = &errors(&folder)[0];
        assert_eq!((found.line(), found.column()), (Some(3), Some(column)), "{found}");
        assert!(found.path().unwrap().ends_with("/skills.toml"));
        assert_has(found.message(), message);
        assert_has(found.help(), help);
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let folder = sample();
    let expected = load(&folder);
    for file in ["skills.toml", "skills.lock"] {
        folder.write(file, format!("\u{feff}{}", folder.read(file).replace('\n', "\r\n")));
    }
    assert_eq!(load(&folder), expected);
}

#[test]
fn credentials_reach_neither_a_skill_nor_a_message() {
    let folder = sample();
    edit(&folder, "skills.toml", "https://", "https://me:hunter22@");
    assert_eq!(load(&folder).find("pdf").unwrap().origin().unwrap().url(), "https://example.com/acme/office");
    folder.remove("vendor");
    let shown = errors(&folder)[0].to_string();
    assert!(shown.contains("example.com") && !shown.contains("hunter22"), "{shown}");
}

#[test]
fn options_are_for_their_source_alone() {
    let folder = Folder::new();
    folder.skill("z/one", "[x](gone.md)").skill("a/two", "[x](gone.md)").skill("a/three", "");
    folder.write("skills.toml", format!("{TWO}allow = [\"broken-link\"]\nskills = [\"two\"]\n"));
    let (set, diagnostics) = Loader::new().load_partial(folder.join("skills.toml"));
    assert!(set.names().eq(["two"]));
    assert_eq!((rules(&diagnostics), diagnostics[0].skill()), (vec!["broken-link"], Some("one")));
    assert_has(diagnostics[0].help(), "`allow = [\"broken-link@one\"]` for its source in the manifest");

    let (set, warnings) = Loader::new().allow("broken-link@one").load(folder.join("skills.toml")).unwrap();
    assert_eq!((set.len(), warnings), (2, Vec::new()));
    assert!(Loader::new().include("two").load(folder.join("skills.toml")).unwrap().0.names().eq(["two"]));
}

#[test]
fn a_manifest_in_a_loaded_folder_is_just_a_file_and_a_path_does_not_take_in_the_copies() {
    let folder = sample();
    folder.write("skills/skills.toml", "not TOML");
    assert!(Loader::new().load(folder.join("skills")).unwrap().0.names().eq(["billing"]));
    edit(&folder, "skills.toml", "path = \"skills\"", "path = \".\"");
    assert!(!load(&folder).find("pdf").unwrap().is_trusted());
}

#[tokio::test]
async fn a_name_in_two_sources_is_an_error_unless_the_later_overrides_and_keeps_the_guardrails() {
    let folder = Folder::new();
    folder.write(
        "z/x/SKILL.md",
        document("x", "allowed-tools: pay\ngovernance: {guardrails: [check]}\n", "First."),
    );
    folder.write("a/x/SKILL.md", document("x", "allowed-tools: pay\n", "Second."));
    folder.write("skills.toml", format!("{TWO}trusted = false\ntools = [\"pay\"]\n"));
    let (set, diagnostics) = Loader::new().load_partial(folder.join("skills.toml"));
    assert_eq!((summary(&set).as_str(), rules(&diagnostics)), ("x=First.", vec!["duplicate-name"]));
    assert_has(diagnostics[0].message(), "the sources `z` and `a`");

    folder.write("z/x/.env", "");
    assert!(Loader::new().load_partial(folder.join("skills.toml")).0.is_empty());
    std::fs::remove_file(folder.join("z/x/.env")).unwrap();

    edit(&folder, "skills.toml", "trusted", "overrides = true\ntrusted");
    let set = load(&folder);
    assert_eq!(summary(&set), "x=Second.");
    let builder =
        SkillRuntime::builder(&set).skill_tool(probe("pay")).guardrail(before("check", Verdict::allow()));
    let session = open(builder).await;
    session.ok("pay", json!({})).await;
    assert_eq!(session.ran(), ["check", "pay"]);
}

#[tokio::test(start_paused = true)]
async fn an_untrusted_skill_offers_what_its_source_grants_but_not_under_its_own_limits() {
    let folder = sample();
    let set = load(&folder).filter(|skill| skill.name() == "pdf");
    let builder =
        SkillRuntime::builder(&set).skill_tool(probe("lookup_invoice")).skill_tool(probe("pay_out"));
    let session = open(builder.discovery(false)).await;
    assert_eq!(session.offered(), ["lookup_invoice"]);
    session.ok("lookup_invoice", json!({"wait": 5})).await;

    edit(&folder, "skills.toml", "[\"lookup_invoice\"]", "[\"lookup_invoic\"]");
    let error = Loader::new().tools(["lookup_invoice"]).load(folder.join("skills.toml")).unwrap_err();
    assert_eq!(rules(error.diagnostics()), ["unknown-tool"]);
    assert!(error.diagnostics()[0].path().unwrap().ends_with("skills.toml"));
}

#[test]
fn a_watch_follows_the_manifest_and_the_sources_that_it_gains() {
    let folder = Folder::new();
    folder.skill("z/one", "1").skill("a/two", "2").write("skills.toml", "[sources.z]\npath = \"z\"\n");
    let (sender, reloads) = mpsc::channel();
    let builder = Watch::builder(folder.join("skills.toml"));
    let _watch = builder.on_reload(move |set, _| drop(sender.send(summary(set)))).start().unwrap();
    let wait_for =
        |expected: &str| while reloads.recv_timeout(Duration::from_mins(1)).unwrap() != expected {};
    folder.skill("z/one", "edited");
    wait_for("one=edited");
    folder.write("skills.toml", TWO);
    wait_for("one=edited two=2");
    folder.skill("a/two", "too");
    wait_for("one=edited two=too");
}
