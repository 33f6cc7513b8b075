//! A grant that cannot work as it is written is an error, and one from a manifest works like one in code.

use skills_runtime::{Context, Grant, Loader, Network, Scripts, SkillRuntime, SkillSet};

use super::servers::{Server, reached};
use super::{KEY, RUN, builder, curl, line, network, run, shell};
use crate::load::fixture::Folder;
use crate::session::fixture::{Expect, assert_has, open, runtime};

/// The skills `rates` and `other`, from a manifest that ends with `tables`.
fn from_manifest(tables: &str) -> SkillSet {
    let folder = Folder::new();
    for name in ["rates", "other"] {
        folder.skill(&format!("skills/{name}"), "").write(&format!("skills/{name}/a.bash"), "eval \"$1\"");
    }
    folder.write("skills.toml", format!("[sources.own]\npath = 'skills'\n{tables}"));
    Loader::new().load(folder.join("skills.toml")).unwrap().0
}

fn table(skill: &str, server: &Server) -> String {
    format!("[skills.{skill}]\nhosts = ['{}', '{}']\n", server.host(), server.address())
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_grant_or_a_network_that_cannot_work_fails_the_build_and_shows_no_key() {
    let host = || Grant::new().allow_host("api.test");
    for (grant, network, saying) in [
        (Grant::new().allow_host("https://api.test"), network(), "not a URL"),
        (host().secret("KEY", "other.test", KEY), network(), "`KEY` is for a host that is not granted"),
        (host().secret("KEY", KEY, "api.test"), network(), "`KEY` is for a host that is not granted"),
        (host().secret(KEY, "api.test", "KEY"), network(), "a secret's name"),
        (host().secret("KEY", "api.test", KEY).allow_network(), network(), "the whole network"),
        (host(), Network::new().trust("ca.pem"), "no certificate"),
        (
            host(),
            Network::new().upstream_proxy(Some(&format!("socks5://me:{KEY}@proxy.test"))),
            "`http` or `https`",
        ),
    ] {
        let error = builder(grant, network).build().unwrap_err().to_string();
        assert!(error.contains(saying) && !error.contains(KEY), "{error}");
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_skill_with_a_host_can_tidy_a_full_workspace() {
    let scripts =
        Scripts::isolated().max_disk(1 << 20).for_skill("rates", Grant::new().allow_host("api.test"));
    let session = open(runtime([shell("rates")]).scripts(scripts)).await;
    session.error(RUN, line("rates", "head -c 2M /dev/zero > outputs/large")).await;
    assert_has(&session.ok(RUN, line("rates", "rm outputs/large")).await, "while the workspace is full");
}

#[test]
fn a_manifests_grant_needs_bubblewrap() {
    let set = from_manifest("[skills.rates]\nhosts = ['api.test']");
    for scripts in [Scripts::landlock(), Scripts::unconfined()] {
        let error = SkillRuntime::builder(&set).scripts(scripts).build().unwrap_err();
        assert_has(&error.to_string(), "the grant for `rates` takes");
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn code_may_add_the_secret_for_a_host_of_the_manifest() {
    let server = Server::tls("api.test", reached);
    let scripts = Scripts::isolated()
        .network(network())
        .for_skill("rates", Grant::new().secret("KEY", server.host(), KEY));
    let runtime =
        SkillRuntime::builder(&from_manifest(&table("rates", &server))).scripts(scripts).build().unwrap();
    assert_has(&run(&runtime.session(Context::new()).await, &curl(&server.url())).await, "REACHED");
    assert_has(&server.seen()[0], KEY);
}

#[tokio::test]
#[ignore = "needs bubblewrap and curl"]
async fn a_reload_can_take_a_grant_away_but_cannot_add_or_change_one() {
    let (server, scripts) = (Server::tls("api.test", reached), Scripts::isolated().network(network()));
    let runtime =
        SkillRuntime::builder(&from_manifest(&table("rates", &server))).scripts(scripts).build().unwrap();
    let (session, command) = (runtime.session(Context::new()).await, curl(&server.url()));
    assert_has(&run(&session, &command).await, "REACHED");

    runtime.replace_skills(&from_manifest(&table("other", &server))).unwrap();
    session.start_run().await;
    assert_has(&run(&session, &command).await, "it is not granted");
    assert_has(&session.error(RUN, line("other", &command)).await, "restart");

    runtime.replace_skills(&from_manifest("[skills.rates]\nhosts = ['*.test']")).unwrap();
    session.start_run().await;
    assert_has(&run(&session, &command).await, "restart");
    assert_eq!(server.seen().len(), 1);
}
