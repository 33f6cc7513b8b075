//! What `serve` and a bundle do with the hosts and secrets that a manifest grants.

use crate::project::{Project, Run};

/// The skill `rates`, whose secret `KEY` is for `host`.
fn granting(host: &str) -> Project {
    let manifest = format!(
        "[sources.own]\npath = 'skills'\n[skills.rates]\nhosts = ['{host}']\nsecrets.KEY = '{host}'\n"
    );
    Project::new().skill("rates", "Look up rates.", "Ask.").file("skills.toml", &manifest)
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_server_and_its_bundle_say_what_is_granted_but_not_the_key() {
    let project = granting("api.example.com");
    Run::of(project.command(&["bundle", "-o", "bundled"]).env("KEY", "real-value")).exits(0);
    let bytes = std::fs::read(project.path("bundled")).unwrap();
    assert_eq!(memchr::memmem::find(&bytes, b"real-value"), None);

    let bundle = project.program(project.path("bundled").to_str().unwrap());
    for mut server in [project.command(&["serve"]), bundle] {
        let run = Run::of(server.args(["--sandbox", "isolated"]).env("KEY", "real-value")).exits(0);
        assert!(
            !run.remarks("`rates`: api.example.com; $KEY for api.example.com").stderr.contains("real-value")
        );
    }
}
