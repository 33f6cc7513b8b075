//! The `[skills.NAME]` tables, and that nothing else grants a host.
//!
//! `v1-grants/` was written by the first release that had them. Never change it.

use skills_runtime::{Loader, SkillSet};

use super::{errors, load};
use crate::load::fixture::{Folder, document, rules};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/api/manifest/v1-grants/skills.toml");
const GRANT: &str = "[skills.rates]\nhosts = ['api.example.com']\n";

/// The skills `rates` and `other` in the source `own`, and then `rest` in the manifest.
fn project(rest: &str) -> Folder {
    let folder = Folder::new();
    folder.skill("skills/rates", "").skill("skills/other", "");
    folder.write("skills.toml", format!("[sources.own]\npath = 'skills'\n{rest}"));
    folder
}

fn hosts<'a>(set: &'a SkillSet, skill: &str) -> Vec<&'a str> {
    set.find(skill).unwrap().granted_hosts().collect()
}

#[track_caller]
fn assert_refused(rest: &str, saying: &str) {
    let errors = errors(&project(rest));
    assert_eq!(rules(&errors), ["invalid-manifest"], "{rest}");
    assert!(errors[0].to_string().contains(saying), "{}", errors[0]);
}

#[test]
fn the_sample_is_read_whole() {
    let (set, warnings) = Loader::new().load(SAMPLE).unwrap();
    assert_eq!(warnings, []);
    assert_eq!(hosts(&set, "rates"), ["api.example.com", "*.example.org:8443"]);
    let secrets: Vec<_> = set.find("rates").unwrap().granted_secrets().collect();
    assert_eq!(secrets, [("RATES_KEY", "api.example.com")]);
}

#[test]
fn an_untrusted_manifest_grants_nothing() {
    let (set, _) = Loader::new().trusted(false).load(SAMPLE).unwrap();
    assert!(hosts(&set, "rates").is_empty());
    assert_eq!(set.find("rates").unwrap().granted_secrets().count(), 0);
}

#[test]
fn a_table_is_for_one_skill_and_a_change_to_it_changes_the_set() {
    let set = load(&project(GRANT));
    assert_eq!((hosts(&set, "rates"), hosts(&set, "other")), (vec!["api.example.com"], vec![]));
    assert_ne!(set, load(&project("")));
}

#[test]
fn a_table_without_its_skill_is_an_error_unless_the_caller_left_the_skill_out() {
    assert_refused("[skills.ratse]\nhosts = ['a.example']", "write `rates`");
    assert_refused(&format!("skills = ['other']\n{GRANT}"), "no source has a skill named `rates`");
    let manifest = project(GRANT);
    for loader in [Loader::new().include("other"), Loader::new().exclude("rates")] {
        assert_eq!(loader.load(manifest.join("skills.toml")).unwrap().0.len(), 1);
    }
}

#[test]
fn a_bad_host_is_an_error_that_says_what_to_write() {
    for (host, help) in [
        ("https://api.example.com", "not a URL"),
        ("10.0.0.0/8", "or a range"),
        ("*", "`*.example.com`"),
        ("", "`*.example.com`"),
        ("api.*.com", "`*.example.com`"),
        ("a.example\\r\\nb", "`*.example.com`"),
        ("*.10.0.0.1", "only before a name"),
        ("a.example:0", "1 to 65535"),
        ("a.example:*", "1 to 65535"),
        ("::1", "brackets"),
        ("127.1", "four numbers"),
        ("0x7f000001", "four numbers"),
        ("bücher.example", "xn--"),
    ] {
        assert_refused(&format!("[skills.rates]\nhosts = [\"{host}\"]"), help);
    }
    assert_refused("[skills.rates]\nhosts = 'a.example'", "a list of strings");
    assert_refused("[skills.rates]\nhost = ['a.example']", "write `hosts`");
}

#[test]
fn a_secret_needs_a_name_and_a_granted_host() {
    let table =
        |hosts: &str, host: &str| format!("[skills.rates]\nhosts = [{hosts}]\nsecrets.KEY = '{host}'");
    for (hosts, host) in [
        ("", "a.example"),
        ("'a.example'", "b.example"),
        ("'a.example:8443'", "a.example"),
        ("'*.a.example'", "a.example"),
        ("'a.example'", "*.a.example"),
        ("'*.a.example'", "nota.example"),
    ] {
        assert_refused(&table(hosts, host), "`KEY` is for a host that is not granted");
    }
    for (hosts, host) in
        [("'*.example'", "a.example"), ("'A.Example.'", "a.example:443"), ("'[::1]'", "[::1]")]
    {
        load(&project(&table(hosts, host)));
    }
    assert_refused(&format!("{GRANT}secrets.'MY KEY' = 'api.example.com'"), "cannot name a variable");
}

#[test]
fn a_skill_grants_itself_nothing() {
    let folder = project("");
    folder.write("skills/rates/SKILL.md", document("rates", "metadata:\n  hosts: a.example\n", ""));
    folder.write("skills/rates/skills.toml", format!("[sources.own]\npath = '.'\n{GRANT}"));
    assert!(hosts(&load(&folder), "rates").is_empty());
}

#[test]
fn a_grant_follows_neither_an_overlay_nor_an_install() {
    let granted = load(&project(GRANT));
    assert!(hosts(&granted.overlay(&load(&project(""))), "rates").is_empty());

    let folder = Folder::new();
    granted.install(folder.join("installed")).unwrap();
    assert!(hosts(&Loader::new().load(folder.join("installed")).unwrap().0, "rates").is_empty());
}

#[test]
fn only_a_trusted_replacement_gets_the_grant() {
    let replaced = |trusted: bool| {
        let folder = project(&format!(
            "[sources.more]\npath = 'more/skills'\noverrides = true\ntrusted = {trusted}\n{GRANT}"
        ));
        folder.skill("more/skills/rates", "");
        folder
    };
    assert_eq!(hosts(&load(&replaced(true)), "rates"), ["api.example.com"]);

    let (set, diagnostics) = Loader::new().load_partial(replaced(false).join("skills.toml"));
    assert_eq!(rules(&diagnostics), ["invalid-manifest"]);
    assert!(hosts(&set, "rates").is_empty());
}
